// The hold workload on each of ns-3's schedulers.

#include <benchmark/benchmark.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include <string>

#include "hold.hpp"

namespace {

void fall_asleep(benchmark::State* state);

void wake(benchmark::State* state) {
  if (state->KeepRunning()) {
    fall_asleep(state);
  } else {
    ns3::Simulator::Stop();
  }
}

void fall_asleep(benchmark::State* state) {
  // TimeStep is ns-3's cheapest way to make a time. Its unit is the nanosecond.
  const auto nanoseconds = static_cast<std::uint64_t>(cao::bench::draw_sleep_microseconds()) * 1000;
  ns3::Simulator::Schedule(ns3::TimeStep(nanoseconds), &wake, state);
}

void hold(benchmark::State& state, const std::string& scheduler, std::int64_t processes) {
  ns3::Simulator::SetScheduler(ns3::ObjectFactory{"ns3::" + scheduler + "Scheduler"});
  for (std::int64_t i = 0; i < processes; ++i) fall_asleep(&state);
  ns3::Simulator::Run();
  ns3::Simulator::Destroy();
  state.SetItemsProcessed(state.iterations());
}

}  // namespace

int main(int argc, char** argv) {
  for (const std::int64_t processes : cao::bench::kHoldSizes) {
    for (const std::string scheduler : {"PriorityQueue", "Heap", "Map", "Calendar", "List"}) {
      // At these sizes they are dozens of times slower than the rest, and would take minutes.
      if ((scheduler == "List" && processes > 100) || (scheduler == "Calendar" && processes > 10'000))
        continue;
      const std::string name = "hold/" + std::to_string(processes) + "/" + scheduler;
      benchmark::RegisterBenchmark(name.c_str(), hold, scheduler, processes)->Iterations(1'000'000);
    }
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}

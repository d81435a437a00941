#include "model/study/edges.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace cao::study {

using scenario::Scale;
using Stop = fleet::Options::Stop;

Flags flags_at(const Scale& scale, std::int64_t load) { return set_flag(scale.name, scale.text_at(load)); }

namespace {

std::int64_t times_as_hard(const Scale& scale, std::int64_t load, double factor) {
  const auto steps = static_cast<double>(scale.flip(load));
  return scale.flip(std::llround(scale.seeks_minimum ? steps / factor : steps * factor));
}

}  // namespace

std::int64_t eased(const Scale& scale, std::int64_t load, double factor) {
  return std::min(load - 1, times_as_hard(scale, load, 1 / factor));
}

std::int64_t harder(const Scale& scale, std::int64_t load, double factor) {
  return std::max(load + 1, times_as_hard(scale, load, factor));
}

SimulatedEdge edge_of_seed(Experiments& experiments, const Scale& scale, std::uint64_t seed,
                           std::int64_t start, Stop stop, std::int64_t highest) {
  // The search closes in from above, so the last failure is the nearest.
  std::optional<fleet::Outcome> failure;
  const Edge edge = find_edge(start, highest, scale.seeks_minimum, [&](std::int64_t load) {
    Trial tried = experiments.trial(flags_at(scale, load), stop, seed);
    if (tried.failure) failure = std::move(tried.failure);
    return tried.passes;
  });
  return {edge, edge.at_least ? std::nullopt : std::move(failure)};
}

/// One seed finds its own edge, which is cheap. Then all are tried there, and one that fails leads the way
/// down.
SimulatedEdge edge_of_all_seeds(Experiments& experiments, const Scale& scale, std::int64_t start, Stop stop) {
  const Seeds& seeds = experiments.seeds();
  SimulatedEdge edge = edge_of_seed(experiments, scale, seeds.first, start, stop, scale.highest_load());
  while (edge.load > 0 && seeds.count > 1) {
    Trial all = experiments.trial(flags_at(scale, edge.load), stop);
    if (all.passes == Passes::kYes) break;
    if (!all.failure) {
      edge = {{std::max<std::int64_t>(0, eased(scale, edge.load, 2)), true}};
      continue;
    }
    const std::int64_t below = edge.load - 1;
    edge =
        below > 0 ? edge_of_seed(experiments, scale, all.failure->seed, below, stop, below) : SimulatedEdge{};
    if (edge.load == below) edge = {{below, false}, std::move(all.failure)};
  }
  return edge;
}

AssuredEdge assured_edge(Assurer& assurer, const Scale& scale, Range<std::int64_t> loads, const Flags& with) {
  constexpr double kRung = 1.04;
  // Below this one rung changes the chance of harm too much for luck to matter.
  constexpr std::int64_t kLeastToStepBack = 20;
  std::vector<std::int64_t> rungs;
  for (std::int64_t load = loads.high; load >= loads.low; load = eased(scale, load, kRung))
    rungs.push_back(load);
  std::ranges::reverse(rungs);
  AssuredEdge found;
  if (rungs.empty()) return found;
  const auto load_at = [&](std::int64_t rung) { return rungs[static_cast<std::size_t>(rung - 1)]; };
  std::map<std::int64_t, Assurance> tried;
  const auto assurance_at = [&](std::int64_t rung) -> const Assurance& {
    const auto [entry, fresh] = tried.try_emplace(rung);
    if (fresh) entry->second = assurer.holds_always(joined(with, flags_at(scale, load_at(rung))));
    return entry->second;
  };
  const Edge edge = find_edge(std::ssize(rungs), std::ssize(rungs), true, [&](std::int64_t rung) {
    if (assurance_at(rung).holds == Assurance::Holds::kAlways) return Passes::kYes;
    found.beyond = assurance_at(rung);
    return found.beyond.holds == Assurance::Holds::kUnknown ? Passes::kUnknown : Passes::kNo;
  });
  // The highest rung that passes may have passed by luck, or stand on the very edge of a cliff.
  const bool steps_back = edge.load > 1 && assurance_at(edge.load).rests_on_few_runs &&
                          !assurance_at(edge.load).cannot_be_refused &&
                          scale.flip(load_at(edge.load)) >= kLeastToStepBack &&
                          assurance_at(edge.load - 1).holds == Assurance::Holds::kAlways;
  found.load = edge.load == 0 ? 0 : load_at(edge.load);
  found.advised = steps_back ? load_at(edge.load - 1) : found.load;
  found.at_least = edge.at_least;
  return found;
}

}  // namespace cao::study

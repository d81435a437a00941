#include "study/collectors.hpp"

#include "capacity/decode.hpp"
#include "capacity/maximum.hpp"
#include "crosscheck/collectors_file.hpp"
#include "scenario/estimate.hpp"
#include "study/causes.hpp"
#include "study/maxima.hpp"

namespace cao::study {
namespace {

using capacity::Spending;
using Stop = fleet::Options::Stop;

Maximum repositories(std::int64_t count, bool at_least) {
  if (count == 0 && at_least) return {};
  return {static_cast<double>(count), std::to_string(count), at_least};
}

Maximum repositories(const capacity::Maximum& maximum) {
  return repositories(maximum.repositories, maximum.is_lower_bound);
}

/// A reserve is somebody else's, so the margin comes out of what is left.
capacity::Model with_margin(capacity::Model model, double margin) {
  for (auto& entry : model.quotas) entry.second.reserve += margin * entry.second.available();
  if (model.runner) model.runner->minutes_per_instance /= 1 - margin;
  return model;
}

std::string limit_behind(const capacity::Violation& violation) {
  using Kind = capacity::Violation::Kind;
  const bool named = violation.kind == Kind::kSustained || violation.kind == Kind::kPeak ||
                     violation.kind == Kind::kRunnerPeak;
  return named ? violation.id : "admission";
}

Edge simulated_edge(Laboratory& laboratory, std::string stage, std::int64_t start, Stop stop) {
  laboratory.begin(std::move(stage));
  return find_edge(start, capacity::kSearchCeiling, false, [&](std::int64_t load) {
    return laboratory.passes(flags_at(*laboratory.scenario().scale, load), stop);
  });
}

void explain_collectors(Laboratory& laboratory, const capacity::Model& model, std::int64_t modeled,
                        const Edge& simulated, Capacity& capacity) {
  const scenario::Scale& scale = *laboratory.scenario().scale;
  if (!simulated.at_least) {
    const Flags flags = flags_at(scale, simulated.load + 1);
    const scenario::Scenario failing = *laboratory.changed(flags);
    const auto incident =
        first_incident(failing, laboratory.attempt(flags, Stop::kAtHarmOrRefusal)->failure->seed);
    ensure(incident.has_value(), "a run of collectors that fails has an incident");
    capacity.bottleneck = what_broke(failing, *incident);
    if (simulated.load < modeled)
      capacity.disagreements.push_back(why_fewer_collectors_fit(model, failing, *incident));
  }
  if (simulated.load > modeled) {
    const scenario::Scenario passing = *laboratory.changed(flags_at(scale, simulated.load));
    capacity.disagreements.push_back(
        why_more_collectors_fit(model, passing, fleet::simulate(passing, laboratory.seeds().first)));
  }
}

/// Nothing if it is too much work.
std::optional<FullGrantRun> run_full_grants(const Laboratory& laboratory, std::int64_t load) {
  try {
    const scenario::Scenario scenario =
        crosscheck::decode_collectors(laboratory.source().with("repositories=" + std::to_string(load)),
                                      scenario::Size::kAny, Spending::kGuaranteed);
    if (scenario::expected_work(scenario) > laboratory.most_in_trial()) return std::nullopt;
    const fleet::Outcome outcome = fleet::simulate(scenario, laboratory.seeds().first);
    const bool in_reserve = std::ranges::any_of(outcome.limits, &fleet::LimitUse::reached_reserve);
    return FullGrantRun{load, outcome.metrics.deferred, outcome.metrics.healthy() && !in_reserve};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

Capacity find_collector_maxima(Laboratory& laboratory) {
  const capacity::Model model = capacity::decode(laboratory.source().root());
  const double margin = laboratory.scenario().margin;
  const capacity::Maximum modeled = capacity::find_maximum(model, Spending::kModeled);
  const capacity::Maximum guaranteed = capacity::find_maximum(model, Spending::kGuaranteed);
  Capacity capacity{
      .scale = laboratory.scenario().scale->name,
      .guaranteed = repositories(guaranteed),
      .recommended = repositories(capacity::find_maximum(with_margin(model, margin), Spending::kModeled)),
      .modeled = repositories(modeled),
      .margin = margin,
      .modeled_bottleneck = modeled.bottlenecks.empty() ? "" : limit_behind(modeled.bottlenecks.front()),
      .full_grant = std::vector<FullGrantRun>{}};

  const Edge simulated =
      simulated_edge(laboratory, "simulated maximum", modeled.repositories, Stop::kAtHarmOrRefusal);
  capacity.simulated = repositories(simulated.load, simulated.at_least);
  explain_collectors(laboratory, model, modeled.repositories, simulated, capacity);
  // Where the simulated search ran out of work, so would this one.
  const Edge survivable =
      simulated.at_least ? simulated
                         : simulated_edge(laboratory, "survivable maximum", simulated.load, Stop::kAtHarm);
  capacity.survivable = repositories(survivable.load, survivable.at_least);

  for (const std::int64_t load : {guaranteed.repositories, guaranteed.repositories + 1}) {
    if (model.admissions.empty() || load == 0) continue;
    if (const auto run = run_full_grants(laboratory, load)) capacity.full_grant->push_back(*run);
  }
  return capacity;
}

}  // namespace cao::study

#include "model/study/maxima.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/bounds/guaranteed.hpp"
#include "model/bounds/modeled.hpp"
#include "model/study/dialect.hpp"
#include "model/study/disagreement.hpp"

namespace cao::study {
namespace {

using scenario::Scale;
using scenario::Scenario;
using Stop = fleet::Options::Stop;

constexpr double kUnitsForRecommended = 5;

template <typename Predicate>
Edge by_formula(const Experiments& experiments, const Scale& scale, Predicate fits) {
  return find_edge(scale.written_load(), scale.highest_load(), true, [&](std::int64_t load) {
    const auto variation = experiments.vary(flags_at(scale, load));
    if (!variation) return Passes::kUnknown;
    return fits(variation->scenario) ? Passes::kYes : Passes::kNo;
  });
}

/// How hard the formula finds a load: mostly the fullest one's share, while the others break ties.
struct Pressure {
  double on_limits = 0;
  double on_all = 0;  // With the jobs' time.
};

std::optional<Pressure> pressure_at(const Experiments& experiments, const Scale& scale, std::int64_t load) {
  const auto variation = experiments.vary(flags_at(scale, load));
  if (!variation) return std::nullopt;
  Pressure pressure;
  for (const bounds::ExpectedUse& use : bounds::expected_use(variation->scenario, 0).uses) {
    pressure.on_limits += use.is_time ? 0 : use.share() * use.share();
    pressure.on_all += use.share() * use.share();
  }
  return pressure;
}

std::string why_not_recommended(const Scale& scale, const Assurance& beyond) {
  if (beyond.holds == Assurance::Holds::kUnknown) return "it is too much work to confirm any value";
  const std::string under =
      beyond.fails_under.empty() ? "" : fmt::format(" under {}", beyond.fails_under.front().words);
  return fmt::format("harm is too likely{} {}{}", under,
                     scale.seeks_minimum ? "at every value" : "even at " + scale.text_at(1),
                     beyond.cause.name().empty() ? "" : ", because of " + beyond.cause.name());
}

void recommend(Experiments& experiments, bool is_healthy, Maxima& maxima) {
  const SimulatedEdge& simulated = maxima.simulated;
  const std::int64_t written = maxima.scale.written_load();
  const std::int64_t highest =
      is_healthy ? simulated.load : std::min(simulated.load, std::max<std::int64_t>(1, written - 1));
  experiments.begin("recommended", kUnitsForRecommended);
  Assurer assurer{experiments};
  AssuredEdge edge = assured_edge(assurer, maxima.scale, {1, highest});
  if (!is_healthy && edge.load >= written)
    edge = {{}, {Assurance::Holds::kNo, simulated.failure ? what_broke(*simulated.failure) : Bottleneck{}}};
  maxima.capacity.is_past_recommended = written > edge.advised;
  if (simulated.load == 0 && simulated.failure)
    edge.beyond = {Assurance::Holds::kNo, what_broke(*simulated.failure)};
  maxima.recommended = edge.advised;
  if (edge.load > 0) {
    maxima.capacity.recommended =
        maximum_at(maxima.scale, {edge.advised, edge.at_least && simulated.at_least && is_healthy});
  } else if (simulated.failure && simulated.load == 0 && simulated.failure->metrics.healthy()) {
    maxima.capacity.why_no_recommendation =
        fmt::format("requests are refused at every value, by {}", edge.beyond.cause.name());
  } else {
    maxima.capacity.why_no_recommendation = why_not_recommended(maxima.scale, edge.beyond);
  }
}

void explain(Experiments& experiments, const Edge& modeled, const SimulatedEdge& simulated, Maxima& maxima) {
  const Scale& scale = maxima.scale;
  Capacity& capacity = maxima.capacity;
  const auto at = [&](std::int64_t load) { return experiments.vary(flags_at(scale, load))->scenario; };
  if (!modeled.at_least)
    capacity.modeled_bottleneck = bounds::expected_use(at(modeled.load + 1), 0).uses.front().limit;
  if (simulated.failure) {
    capacity.bottleneck = what_broke(*simulated.failure);
    if (simulated.load < modeled.load) {
      capacity.disagreements.push_back(
          why_fewer_fit(at(simulated.load + 1), scale.text_at(simulated.load + 1), *simulated.failure));
    }
  }
  if (simulated.load > modeled.load && !modeled.at_least) {
    const Scenario scenario = at(simulated.load);
    capacity.disagreements.push_back(why_more_fit(scenario, scale.text_at(simulated.load),
                                                  fleet::simulate(scenario, experiments.seeds().first)));
  }
}

}  // namespace

Scale oriented(Experiments& experiments, Scale scale) {
  constexpr double kFar = 8;
  const std::int64_t written = scale.written_load();
  const std::int64_t easy = std::max<std::int64_t>(1, eased(scale, written, kFar));
  const std::int64_t hard = std::min(harder(scale, written, kFar), scale.highest_load());
  const auto here = pressure_at(experiments, scale, written);
  if (!here) return scale;
  const Pressure at_easy = pressure_at(experiments, scale, easy).value_or(*here);
  const Pressure at_hard = pressure_at(experiments, scale, hard).value_or(*here);
  // Where one way overfills a limit and the other runs out of time, the limit is what is asked about.
  const bool overfills = at_hard.on_limits > std::max(1.0, at_easy.on_limits);
  bool turns = !overfills && at_hard.on_all <= here->on_all && at_hard.on_all < at_easy.on_all;
  if (at_easy.on_all == at_hard.on_all) {
    // The formula knows nothing of it, as of a policy's attempts.
    experiments.begin("direction", 1);
    const auto passes = [&](std::int64_t load) {
      return experiments.trial(flags_at(scale, load), Stop::kAtHarm, experiments.seeds().first).passes;
    };
    turns = passes(easy) == Passes::kNo && passes(hard) == Passes::kYes;
  }
  scale.seeks_minimum ^= turns;
  return scale;
}

Maximum maximum_at(const Scale& scale, const Edge& edge) {
  if (edge.load == 0 && (scale.seeks_minimum || scale.kind == Scale::Kind::kDuration || edge.at_least))
    return {};
  // The least value is the end of the axis, not of the search's patience.
  const bool exact = scale.seeks_minimum && edge.load == scale.highest_load();
  return {scale.number_at(edge.load), scale.text_at(edge.load), edge.at_least && !exact};
}

const SimulatedEdge& search_by_simulation(Experiments& experiments, std::int64_t start, Maxima& maxima) {
  const double units = 2 * experiments.most_in_trial() / experiments.unit();
  experiments.begin("simulated maximum", units);
  const SimulatedEdge& simulated = maxima.simulated =
      edge_of_all_seeds(experiments, maxima.scale, start, Stop::kAtHarmOrRefusal);
  maxima.capacity.simulated = maximum_at(maxima.scale, simulated);

  // A refusal that does harm by itself ends both searches at one load, as does running out of work.
  SimulatedEdge survivable{{simulated.load, simulated.at_least}};
  experiments.begin("survivable maximum", std::min(units, experiments.units_left() / 4));
  if (simulated.failure &&
      experiments.trial(flags_at(maxima.scale, simulated.load + 1), Stop::kAtHarm, simulated.failure->seed)
              .passes != Passes::kNo) {
    survivable =
        edge_of_all_seeds(experiments, maxima.scale, std::max(start, simulated.load + 1), Stop::kAtHarm);
    // Where passing is not monotonic, or work runs out, the search can settle below a load that is known to
    // pass.
    if (survivable.load < simulated.load) survivable = {{simulated.load, true}};
  }
  maxima.survivable = survivable.load;
  maxima.capacity.survivable = maximum_at(maxima.scale, survivable);
  return simulated;
}

Maxima find_fleet_maxima(Experiments& experiments) {
  const Scenario& scenario = experiments.scenario();
  Maxima maxima{.scale = oriented(experiments, *scenario.scale)};
  Scale& scale = maxima.scale;
  Capacity& capacity = maxima.capacity;
  const auto leaves_margin = [](const Scenario& at) { return bounds::expected_use(at, at.margin).fits(); };
  if (scale.kind == Scale::Kind::kRate) {
    // Whole numbers would be too coarse where few fit in the period, as with 2/m where 50 an hour do.
    const std::int64_t whole = by_formula(experiments, scale, leaves_margin).load;
    scale.parts = whole < 5 ? 100 : whole < 50 ? 10 : 1;
    scale.written = std::min(scale.written * scale.parts, Scale::kMostSteps);
  }
  if (const auto reason = bounds::why_unbounded(scenario)) {
    capacity.why_no_guarantee = *reason;
  } else {
    capacity.guaranteed = maximum_at(scale, by_formula(experiments, scale, [](const Scenario& at) {
                                       return !bounds::why_unbounded(at) && bounds::is_guaranteed(at);
                                     }));
  }
  capacity.modeled_with_margin = maximum_at(scale, by_formula(experiments, scale, leaves_margin));
  const Edge modeled =
      by_formula(experiments, scale, [](const Scenario& at) { return bounds::expected_use(at, 0).fits(); });
  capacity.modeled = maximum_at(scale, modeled);
  const bool is_guide = modeled.load > 0 && !(modeled.at_least && scale.seeks_minimum);
  explain(experiments, modeled,
          search_by_simulation(experiments, is_guide ? modeled.load : scale.written_load(), maxima), maxima);
  return maxima;
}

Maxima find_maxima(Experiments& experiments, bool is_healthy) {
  Maxima maxima = dialect_of(experiments.source()).find_maxima(experiments);
  recommend(experiments, is_healthy, maxima);
  const Scale& scale = maxima.scale;
  const document::Node* params = experiments.source().root().find("params");
  const document::Node* value = params != nullptr ? params->find(scale.name) : nullptr;
  Capacity& capacity = maxima.capacity;
  capacity.scale = scale.name;
  capacity.written = value != nullptr ? value->text : scale.text_at(scale.written_load());
  capacity.is_minimum = scale.seeks_minimum;
  capacity.is_duration = scale.kind == Scale::Kind::kDuration;
  capacity.margin = experiments.scenario().margin;
  return maxima;
}

}  // namespace cao::study

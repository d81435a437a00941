#include "study/maxima.hpp"

#include "crosscheck/guaranteed.hpp"
#include "crosscheck/modeled.hpp"
#include "study/disagreement.hpp"

namespace cao::study {
namespace {

using scenario::Scale;
using scenario::Scenario;
using Stop = fleet::Options::Stop;

constexpr std::int64_t kPartsOfARate = 100;

class MaximaSearch {
 public:
  explicit MaximaSearch(Laboratory& laboratory)
      : laboratory_{&laboratory}, scale_{&*laboratory.scenario().scale} {}

  /// For a rate of which not even one in its period fits, such as 2/m where 50 an hour do.
  void count_in_hundredths() { parts_ = kPartsOfARate; }

  [[nodiscard]] std::string text_at(std::int64_t load) const {
    return parts_ == 1 ? scale_->text_at(load) : format_rate({number_at(load), scale_->unit});
  }

  [[nodiscard]] Flags flags_for(std::int64_t load) const { return set_flag(scale_->name, text_at(load)); }

  template <typename Predicate>
  [[nodiscard]] Edge by_formula(Predicate fits) const {
    return find_edge(scale_->written, Scale::kHighestLoad, true, [&](std::int64_t load) {
      const auto scenario = at(load);
      if (!scenario) return Passes::kUnknown;
      return fits(*scenario) ? Passes::kYes : Passes::kNo;
    });
  }

  Edge by_simulation(std::string stage, std::int64_t start, Stop stop) {
    laboratory_->begin(std::move(stage));
    return find_edge(start, Scale::kHighestLoad, scale_->kind == Scale::Kind::kDuration,
                     [&](std::int64_t load) { return laboratory_->passes(flags_for(load), stop); });
  }

  [[nodiscard]] std::optional<Scenario> at(std::int64_t load) const {
    return laboratory_->changed(flags_for(load));
  }

  [[nodiscard]] Maximum maximum_at(const Edge& edge) const {
    const bool is_duration = scale_->kind == Scale::Kind::kDuration;
    if (edge.load == 0 && (is_duration || edge.at_least)) return {};
    // A duration of zero is the end of the axis, not of the search's patience.
    const bool exact = is_duration && edge.load == Scale::kHighestLoad;
    return {number_at(edge.load), text_at(edge.load), edge.at_least && !exact};
  }

 private:
  [[nodiscard]] double number_at(std::int64_t load) const {
    return scale_->number_at(load) / static_cast<double>(parts_);
  }

  Laboratory* laboratory_;
  const Scale* scale_;
  std::int64_t parts_ = 1;
};

void explain(Laboratory& laboratory, const MaximaSearch& search, const Edge& modeled, const Edge& simulated,
             Capacity& capacity) {
  if (!modeled.at_least)
    capacity.modeled_bottleneck =
        crosscheck::expected_use(*search.at(modeled.load + 1), 0).uses.front().limit;
  if (!simulated.at_least) {
    const fleet::Outcome& failure =
        *laboratory.attempt(search.flags_for(simulated.load + 1), Stop::kAtHarmOrRefusal)->failure;
    capacity.bottleneck = what_broke(failure);
    if (simulated.load < modeled.load) {
      capacity.disagreements.push_back(
          why_fewer_fit(*search.at(simulated.load + 1), search.text_at(simulated.load + 1), failure));
    }
  }
  if (simulated.load > modeled.load && !modeled.at_least) {
    const Scenario scenario = *search.at(simulated.load);
    capacity.disagreements.push_back(why_more_fit(scenario, search.text_at(simulated.load),
                                                  fleet::simulate(scenario, laboratory.seeds().first)));
  }
}

}  // namespace

Flags flags_at(const Scale& scale, std::int64_t load) { return set_flag(scale.name, scale.text_at(load)); }

Capacity find_maxima(Laboratory& laboratory) {
  const Scenario& scenario = laboratory.scenario();
  MaximaSearch search{laboratory};
  Capacity capacity{.scale = scenario.scale->name,
                    .shorter_is_better = scenario.scale->kind == Scale::Kind::kDuration,
                    .margin = scenario.margin};
  const auto leaves_margin = [](const Scenario& at) {
    return crosscheck::expected_use(at, at.margin).fits();
  };
  if (scenario.scale->kind == Scale::Kind::kRate && search.by_formula(leaves_margin).load == 0)
    search.count_in_hundredths();
  if (const auto reason = crosscheck::why_unbounded(scenario)) {
    capacity.why_no_guarantee = *reason;
  } else {
    capacity.guaranteed = search.maximum_at(search.by_formula(
        [](const Scenario& at) { return !crosscheck::why_unbounded(at) && crosscheck::is_guaranteed(at); }));
  }
  capacity.recommended = search.maximum_at(search.by_formula(leaves_margin));
  const Edge modeled =
      search.by_formula([](const Scenario& at) { return crosscheck::expected_use(at, 0).fits(); });
  capacity.modeled = search.maximum_at(modeled);

  const std::int64_t start = modeled.load == 0 ? scenario.scale->written : modeled.load;
  const Edge simulated = search.by_simulation("simulated maximum", start, Stop::kAtHarmOrRefusal);
  capacity.simulated = search.maximum_at(simulated);
  explain(laboratory, search, modeled, simulated, capacity);

  const Edge survivable =
      search.by_simulation("survivable maximum", std::max(start, simulated.load), Stop::kAtHarm);
  // Where passing is not monotonic, the search can settle below a load that is known to pass.
  capacity.survivable =
      search.maximum_at(survivable.load >= simulated.load
                            ? survivable
                            : search.by_simulation("survivable maximum", simulated.load, Stop::kAtHarm));
  return capacity;
}

}  // namespace cao::study

#include "model/study/fixes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cao/core/text.hpp"
#include "model/study/dialect.hpp"
#include "model/study/proposals.hpp"

namespace cao::study {
namespace {

using Holds = Assurance::Holds;
using scenario::Scale;
using Stop = fleet::Options::Stop;

constexpr double kMostUnitsForKind = 4;
constexpr std::size_t kMostPairs = 3;

bool always_holds(const Fix& fix) { return fix.holds_if.empty(); }

/// A median of fewer than seven seeds is rough, so those may cost more.
double units_for_timing(std::size_t seeds_timed) { return seeds_timed < 7 ? 0.15 : 0.04; }

class FixFinder {
 public:
  FixFinder(Experiments& experiments, const RunResult& result, const Sweep& own,
            const std::optional<Maxima>& maxima)
      : experiments_{&experiments}, result_{&result}, own_{&own}, maxima_{&maxima}, assurer_{experiments} {}

  std::vector<Fix> find() {
    const std::vector<Ladder> ladders = ladders_after({}, result_->worst);
    smaller_scale({});
    climb_each(ladders, {});
    if (std::ranges::none_of(fixes_, always_holds)) try_pairs(ladders);
    std::ranges::stable_partition(fixes_, always_holds);
    return std::move(fixes_);
  }

 private:
  /// Each of so many stages may take a little more than its share, since most take far less.
  void begin(std::size_t stages_left) {
    experiments_->begin("fixes", std::min(kMostUnitsForKind, 3 * experiments_->units_left() /
                                                                 static_cast<double>(stages_left + 2)));
  }

  std::vector<Ladder> ladders_after(const Proposal& first, const fleet::Outcome& failure) {
    const scenario::Source source = with_flags(experiments_->source(), first.flags);
    const scenario::Scenario scenario = experiments_->vary(first.flags)->scenario;
    if (!dialect_of(source).has_fleets) return collector_ladders({source, scenario, failure});
    std::vector<Ladder> ladders = parameter_ladders(source, scenario);
    std::ranges::move(fleet_ladders({source, scenario, failure, time_needed(first.flags, failure)}),
                      std::back_inserter(ladders));
    return ladders;
  }

  std::vector<std::optional<Duration>> time_needed(const Flags& flags, const fleet::Outcome& failure) {
    const auto out_of_time = [](const fleet::FleetOutcome& fleet) {
      return fleet.metrics.timed_out + fleet.missed_deadlines > 0;
    };
    std::vector<std::optional<Duration>> needed;
    if (std::ranges::none_of(failure.fleets, out_of_time)) return needed;
    begin(1);
    const auto unhurried =
        experiments_->vary(joined(joined(flags, result_->worst_flags), set_flag("fleets.*.timeout", "365d")));
    if (!unhurried) return needed;
    experiments_->run(*unhurried, failure.seed, 1, {Stop::kAtHarm, experiments_->unit()},
                      [&](const fleet::Outcome& outcome) {
                        for (std::size_t i = 0; outcome.metrics.healthy() && i < outcome.fleets.size(); ++i)
                          needed.push_back(out_of_time(failure.fleets[i])
                                               ? std::optional{outcome.fleets[i].job_max}
                                               : std::nullopt);
                        return true;
                      });
    return needed;
  }

  void climb_each(const std::vector<Ladder>& ladders, const Proposal& first) {
    for (std::size_t i = 0; i < ladders.size() && !has_enough_pairs(); ++i) {
      begin(ladders.size() - i);
      climb(ladders[i], first);
    }
  }

  /// Keeps the lowest rung that always holds or, failing that and alone, the lowest that holds at all.
  void climb(const Ladder& ladder, const Proposal& first) {
    std::vector<const Proposal*> conditional;
    for (const Proposal& rung : ladder.rungs) {
      const Flags flags = joined(first.flags, rung.flags);
      const Assurance assurance = assurer_.holds_always(flags);
      if (assurance.holds == Holds::kAlways && keep(ladder.kind, first, rung, assurance)) return;
      if (assurance.holds == Holds::kSometimes && first.flags.empty()) conditional.push_back(&rung);
    }
    for (const Proposal* rung : conditional) {
      const Assurance assurance = assurer_.holds_when(rung->flags);
      if (assurance.holds <= Holds::kSometimes && keep(ladder.kind, first, *rung, assurance)) return;
    }
  }

  /// Times it on the run's own seeds, as many as are cheap, and keeps it unless one of those fails.
  bool keep(const std::string& kind, const Proposal& first, const Proposal& change,
            const Assurance& assurance) {
    Fix fix{kind, change.words, joined(first.flags, change.flags)};
    if (!first.flags.empty()) {
      fix.kind = "pair";
      fix.change =
          fmt::format("{}, and {}{}", first.words, to_lower(change.words.front()), change.words.substr(1));
    }
    std::vector<double> before;
    std::vector<double> after;
    std::vector<double> ends;
    double work = 0;
    bool healthy = false;
    experiments_->begin("fixes", std::max(1.0, experiments_->left_in_stage() / experiments_->unit()));
    experiments_->run(*experiments_->vary(fix.flags), own_->seeds.front().seed, std::ssize(own_->seeds),
                      {experiments_->harm()}, [&](const fleet::Outcome& outcome) {
                        healthy = !outcome.stopped_early && outcome.metrics.healthy();
                        before.push_back(own_->seconds_after_last_launch[after.size()]);
                        after.push_back(to_seconds(outcome.after_last_launch));
                        ends.push_back(to_seconds(outcome.metrics.finished_at));
                        fix.most_refused = std::max(fix.most_refused, outcome.metrics.refused);
                        work += outcome.work;
                        return healthy && work < units_for_timing(after.size()) * experiments_->unit();
                      });
    if (!healthy) return false;
    fix.finished_at = from_seconds(median_of(ends));
    fix.added_time = from_seconds(median_of(after) - median_of(before));
    std::vector<std::string> conditions;
    for (const OtherSetting& setting : assurance.fails_under) {
      // With no long block there is none to restart.
      if (fix.fails_under.empty() || setting.kind != assurance.fails_under[fix.fails_under.size() - 1].kind)
        conditions.push_back(setting.denial);
      fix.fails_under.push_back(setting.flags);
    }
    fix.holds_if = join(conditions, " and ");
    fixes_.push_back(std::move(fix));
    return true;
  }

  /// The file's scale or, without one, the jobs of its only fleet.
  [[nodiscard]] std::optional<Scale> scale_to_ease() const {
    const scenario::Source& source = experiments_->source();
    if (*maxima_) {
      const Scale& scale = (*maxima_)->scale;
      return !dialect_of(source).has_fleets || is_users_setting(source, scale.name) ? std::optional{scale}
                                                                                    : std::nullopt;
    }
    const std::vector<scenario::Fleet>& fleets = experiments_->scenario().fleets;
    const document::Node* jobs = source.root().find("fleets")->children.front().find("jobs");
    if (fleets.size() > 1 || !fleets.front().jobs.fixed() || jobs == nullptr || jobs->text.starts_with('$'))
      return std::nullopt;
    return Scale{.name = fmt::format("fleets.{}.jobs", fleets.front().name),
                 .written = fleets.front().jobs.high};
  }

  void smaller_scale(const Proposal& first) {
    constexpr double kWorthASecondNumber = 1.15;
    const auto scale = scale_to_ease();
    if (!scale) return;
    begin(3);
    Range<std::int64_t> loads{1, scale->written_load() - 1};
    std::int64_t load = 0;
    if (*maxima_ && first.flags.empty()) {
      // What is recommended holds already. A client that outwaits refusals may carry much more.
      const Maxima& maxima = **maxima_;
      load = maxima.recommended <= loads.high ? maxima.recommended : 0;
      if (!maxima.capacity.survivable.at_least) loads.high = std::min(loads.high, maxima.survivable);
      if (load > 0) {
        loads.low = harder(*scale, load, kWorthASecondNumber);
        const bool carries_more = maxima.survivable > maxima.simulated.load && loads.low <= loads.high &&
                                  assurer_.holds_always(flags_at(*scale, loads.low)).holds == Holds::kAlways;
        if (carries_more) load = loads.low++;
        if (!carries_more) loads.high = 0;
      } else if (maxima.survivable == maxima.simulated.load && maxima.recommended == 0) {
        return;
      }
    }
    load = std::max(load, assured_edge(assurer_, *scale, loads, first.flags).advised);
    if (load == 0) return;
    const char* verb = !scale->seeks_minimum                   ? "Cut"
                       : scale->kind == Scale::Kind::kDuration ? "Lengthen"
                                                               : "Raise";
    keep("scale", first,
         {fmt::format("{} {} to {}", verb, *maxima_ ? scale->name : "jobs", scale->text_at(load)),
          flags_at(*scale, load)},
         {Holds::kAlways});
  }

  [[nodiscard]] bool has_enough_pairs() const {
    return std::ranges::count(fixes_, "pair", &Fix::kind) >= std::ptrdiff_t{kMostPairs};
  }

  /// Makes a first change, from the largest down, and seeks a second for whatever then goes wrong.
  void try_pairs(const std::vector<Ladder>& ladders) {
    for (std::size_t i = ladders.size(); i-- > 0 && !has_enough_pairs();) {
      if (ladders[i].rungs.empty()) continue;
      const Proposal& first = ladders[i].rungs[(ladders[i].rungs.size() - 1) / 2];
      begin(i + 1);
      const auto variation = experiments_->vary(joined(first.flags, result_->worst_flags));
      std::optional<fleet::Outcome> failure;
      if (!variation) continue;
      experiments_->run(*variation, result_->worst.seed, 1, {.most_work = experiments_->unit()},
                        [&](fleet::Outcome& outcome) {
                          failure = std::move(outcome);
                          return true;
                        });
      if (!failure) continue;
      std::vector<Ladder> seconds = ladders_after(first, *failure);
      std::erase_if(seconds, [&](const Ladder& second) {
        const bool same_setting = second.kind != "parameter" || second.rungs.empty() ||
                                  split_once(second.rungs.front().flags.back(), "=").first ==
                                      split_once(first.flags.back(), "=").first;
        return (second.kind == ladders[i].kind && same_setting) ||
               (second.kind == "policy" && tried_policies_);
      });
      tried_policies_ |= ladders[i].kind == "policy";
      climb_each(seconds, first);
      if (!has_enough_pairs()) smaller_scale(first);
    }
  }

  Experiments* experiments_;
  const RunResult* result_;
  const Sweep* own_;
  const std::optional<Maxima>* maxima_;
  Assurer assurer_;
  bool tried_policies_ = false;
  std::vector<Fix> fixes_;
};

}  // namespace

std::vector<Fix> find_fixes(Experiments& experiments, const RunResult& result, const Sweep& own,
                            const std::optional<Maxima>& maxima) {
  return FixFinder{experiments, result, own, maxima}.find();
}

}  // namespace cao::study

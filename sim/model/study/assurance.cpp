#include "model/study/assurance.hpp"

#include "model/study/disagreement.hpp"

namespace cao::study {
namespace {

using Holds = Assurance::Holds;

constexpr double kRareEnough = 0.0015;
/// Spent on what looks safe, because harm that comes in lumps shows in no smooth figure.
constexpr double kUnitsForOneChange = 0.2;
constexpr double kUnitsForOneSetting = 0.06;
/// What may only just pass gets this many times the work.
constexpr double kNarrowPass = 3.5;
constexpr std::size_t kCloseCallsTried = 6;
/// Periods that an estimate needs, and that are worth having where it may only just pass.
constexpr std::int64_t kFewestPeriods = 6;
constexpr std::int64_t kAmplePeriods = 30;

}  // namespace

Assurance Assurer::harmed(const Evidence& evidence) {
  experiments_->note_harm(evidence.first_harm->seed);
  return {Holds::kNo, what_broke(*evidence.first_harm)};
}

Assurance Assurer::glance(HorizonRuns& runs) {
  const Evidence& evidence = runs.evidence();
  if (!runs.extend([&] { return evidence.runs > 0; })) return {};
  for (const std::uint64_t seed : experiments_->harsh_seeds()) {
    if (!evidence.first_harm) runs.try_seed(seed);
  }
  return evidence.first_harm ? harmed(evidence) : Assurance{Holds::kAlways};
}

Assurance Assurer::settle(HorizonRuns& runs, HorizonRuns& judge, double allowance) {
  const Evidence& evidence = runs.evidence();
  std::int64_t next_look = kFewestPeriods;
  const bool had_work = runs.extend([&] {
    if (evidence.first_harm) return true;
    const bool spent = evidence.work >= allowance;
    if (evidence.runs < 2 || evidence.periods < (spent ? kFewestPeriods : next_look)) return false;
    next_look = 2 * evidence.periods;
    const Chance chance = judge.hazard(evidence).chance;
    const bool hopeless = chance.likely > 30 * kRareEnough && evidence.periods >= 2 * kFewestPeriods;
    // More runs narrow the caution, which is worth their work only where the best guess passes.
    const bool worth_more = chance.likely <= kRareEnough
                                ? evidence.periods < kAmplePeriods || evidence.work < kNarrowPass * allowance
                                : evidence.periods < 2 * kFewestPeriods;
    return hopeless || (spent && (chance.cautious <= kRareEnough || !worth_more));
  });
  if (evidence.first_harm) return harmed(evidence);
  if (evidence.runs == 0) return {};
  const Hazard hazard = judge.hazard(evidence);
  if (hazard.chance.cautious <= kRareEnough) {
    // For another setting's blocks, these have been tried already.
    const std::vector<std::uint64_t> seeds =
        &runs == &judge ? runs.close_calls() : std::vector<std::uint64_t>{};
    for (std::size_t i = 0; i < std::min(seeds.size(), kCloseCallsTried) && !evidence.first_harm; ++i)
      runs.try_seed(seeds[i]);
    if (evidence.first_harm) return harmed(evidence);
    return {.holds = Holds::kAlways,
            .rests_on_few_runs = runs.has_chance() && static_cast<double>(evidence.runs) * kRareEnough < 1,
            .cannot_be_refused = hazard.cannot_be_refused};
  }
  return {had_work ? Holds::kNo : Holds::kUnknown, hazard.cause};
}

Assurance Assurer::under(const OtherSetting& setting, const Flags& flags, HorizonRuns& own, bool thoroughly) {
  using Kind = OtherSetting::Kind;
  const bool differs = setting.can_change(own.evidence());
  const bool might_differ = thoroughly && setting.kind == Kind::kHarsherBlock && own.has_chance();
  if (setting.kind == Kind::kMilderBlock || !(differs || might_differ)) return {Holds::kAlways};
  const auto runs = HorizonRuns::of(*experiments_, joined(flags, setting.flags), experiments_->harm());
  if (!runs) return {};
  // No run was refused, so only a refusal that is too rare to have been seen could bring the block.
  if (!differs) {
    Assurance assurance = settle(own, *runs, kUnitsForOneChange * experiments_->unit());
    if (assurance.holds != Holds::kAlways || !setting.can_change(own.evidence())) return assurance;
  }
  if (Assurance first = glance(*runs); !thoroughly || first.holds != Holds::kAlways) return first;
  const double units = setting.kind == Kind::kSlidingWindows ? kUnitsForOneChange : kUnitsForOneSetting;
  return settle(*runs, *runs, units * experiments_->unit());
}

Assurance Assurer::judge(const Flags& flags, bool stop_at_first) {
  const auto own = HorizonRuns::of(*experiments_, flags, experiments_->harm());
  if (!own) return {};
  Assurance assurance = glance(*own);
  for (const bool thoroughly : {false, true}) {
    if (!thoroughly && !stop_at_first) continue;
    if (thoroughly && assurance.holds == Holds::kAlways)
      assurance = settle(*own, *own, kUnitsForOneChange * experiments_->unit());
    if (assurance.holds != Holds::kAlways) return assurance;
    for (const OtherSetting& setting : settings_) {
      Assurance other = under(setting, flags, *own, thoroughly);
      if (own->evidence().first_harm) return other;
      assurance.rests_on_few_runs |= other.rests_on_few_runs;
      if (other.holds == Holds::kAlways) continue;
      assurance.holds = Holds::kSometimes;
      assurance.cause = other.cause;
      assurance.fails_under.push_back(setting);
      if (stop_at_first) return assurance;
    }
  }
  return assurance;
}

}  // namespace cao::study

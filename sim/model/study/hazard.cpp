#include "model/study/hazard.hpp"
#include "cao/proxy/settings.hpp"

#include <algorithm>
#include <cmath>

#include "cao/client/classify.hpp"
#include "model/bounds/ceiling.hpp"
#include "model/bounds/guaranteed.hpp"

namespace cao::study {
namespace {

using Kind = Bottleneck::Kind;

constexpr double kNegligible = 1e-6;
/// A limit refuses a dear request while some units are left.
constexpr double kNearlyFull = 0.98;
/// The dearest request's units, by which a budget can hold a call back while its peak stays short.
constexpr double kLargestStep = 5;

constexpr std::array<Kind, fleet::kStrains> kKindOfStrain{Kind::kRunner, Kind::kTimeout, Kind::kToken,
                                                          Kind::kAdmission, Kind::kAdmission};

/// That one more run goes beyond all so far, which needs no model.
double beyond_all(const Evidence& evidence) { return 1 / static_cast<double>(evidence.runs + 1); }

/// How many refusals in a row a call is sure to try again after.
std::int64_t refusals_survived(const client::Policy& policy) {
  std::int64_t survived = policy.attempts - 1;
  for (const client::RetryRule& rule : policy.retry) {
    const bool meets_refusals =
        rule.when == 0 || (rule.when & ~(client::kServerError | client::kNoReply)) != 0;
    if (meets_refusals && !rule.inner) survived = std::min<std::int64_t>(survived, rule.retries);
  }
  return survived;
}

bool cannot_be_refused(const scenario::Scenario& scenario) {
  return scenario.usable.empty() && !bounds::why_unbounded(scenario) && bounds::is_guaranteed(scenario);
}

}  // namespace

HazardModel::HazardModel(const scenario::Scenario& scenario)
    : scenario_{&scenario}, sites_{call_sites(scenario)}, guaranteed_{cannot_be_refused(scenario)} {
  for (std::uint32_t identity = 0; identity < scenario.github.identities.size(); ++identity) {
    const github::Limits& limits = scenario.github.identities[identity].limits;
    for (github::LimitId id = 0; id < limits.size(); ++id) {
      if (limits[id].applies()) limits_.push_back(guarded(identity, id));
    }
  }
}

HazardModel::Guarded HazardModel::guarded(std::uint32_t identity, github::LimitId id) const {
  const github::Identity& holder = scenario_->github.identities[identity];
  const github::Limit& limit = holder.limits[id];
  Guarded guard{id, &limit};
  guard.never_refuses = holder.used.empty() && holder.background.empty() && scenario_->store.outages.empty();
  const auto hold_at = [&](std::int64_t units) {
    guard.held_at = std::min(guard.held_at.value_or(INFINITY), limit.in_user_terms(units));
  };
  for (const CallSite& site : sites_) {
    if (site.step->request.identity != identity) continue;
    const auto costs = bounds::costs_of(site.step->request, bounds::Price::kMean, scenario_->github);
    if (std::ranges::none_of(costs, [&](const bounds::Cost& cost) { return cost.ceiling.limit == id; }))
      continue;
    guard.sites.push_back(&site);
    const scenario::Fleet& sender = scenario_->fleets[site.fleet];
    const client::Policy& policy = sender.via_proxy ? proxy::default_policy() : sender.policy;
    const auto budget = std::ranges::find(policy.budget, limit.name, &client::Budget::name);
    const bool budgeted =
        budget != policy.budget.end() && budget->window >= limit.window && budget->limit <= limit.capacity;
    guard.never_refuses = guard.never_refuses && budgeted && policy.shared;
    if (budgeted) hold_at(budget->limit);
    if (const std::int64_t kept = github::is_pool(id) ? policy.hold_threshold(limit.name) : 0; kept > 0)
      hold_at(limit.capacity - kept + 1);
  }
  return guard;
}

Hazard HazardModel::estimate(const Evidence& evidence) {
  Hazard hazard{.cannot_be_refused = guaranteed_};
  double largest = 0;
  const auto add = [&](Chance chance, Kind kind, std::string_view limit = {}) {
    hazard.chance.likely += chance.likely;
    hazard.chance.cautious += chance.cautious;
    if (chance.cautious <= largest) return;
    largest = chance.cautious;
    hazard.cause = {kind, std::string{limit}};
  };
  for (std::size_t i = 0; i < limits_.size(); ++i)
    add(past_limit(limits_[i], evidence.limits[i], evidence), Kind::kLimit, limits_[i].limit->name);
  for (std::size_t fleet = 0; fleet < evidence.fleets.size(); ++fleet) {
    for (std::size_t strain = 0; strain < fleet::kStrains; ++strain) {
      const PeakTails& peaks = evidence.fleets[fleet].strains[strain];
      if (peaks.runs.highest() > 0)
        add(peaks.chance_above(1, Tail::Shape::kExponential), kKindOfStrain[strain]);
    }
    add(past_last_retry(fleet, evidence), Kind::kRetries);
  }
  for (std::size_t fault = 0; fault < evidence.fault_matches.size(); ++fault)
    add(by_fault(fault, evidence), Kind::kFaults);
  return hazard;
}

Duration HazardModel::slack_of(std::size_t fleet, const Evidence& evidence) const {
  const auto left = [&](Duration allowed, fleet::Strain strain) {
    return from_seconds(to_seconds(allowed) * (1 - evidence.fleets[fleet].strains[strain].runs.highest()));
  };
  return std::min(left(scenario_->fleets[fleet].finish_within, fleet::kLateness),
                  left(scenario_->fleets[fleet].timeout, fleet::kRunningTime));
}

Chance HazardModel::past_limit(const Guarded& guard, const Evidence::Limit& seen, const Evidence& evidence) {
  if (guard.sites.empty()) return {};
  const github::Limit& limit = *guard.limit;
  const auto some_site = [&](auto holds) {
    return std::ranges::any_of(guard.sites, [&](const CallSite* site) { return holds(*site); });
  };
  const auto fails = [&](const CallSite& site) { return !refused_time(site, guard.id); };
  // Runs that are usually past a cliff show what lies there, in their times and their retries.
  if (seen.runs_refused > 0 && some_site(fails)) return {0, beyond_all(evidence)};
  if (2 * seen.runs_refused >= evidence.runs &&
      seen.peaks.often_reaches(kNearlyFull * seen.peaks.runs.highest()))
    return {};
  if (seen.runs_refused == 0 && guard.held_at && seen.peaks.often_reaches(*guard.held_at) &&
      seen.peaks.runs.highest() <= *guard.held_at + kLargestStep)
    return {};

  Chance chance;
  if (guard.held_at &&
      some_site([&](const CallSite& site) { return slack_of(site.fleet, evidence) < limit.window; }))
    chance.cautious = seen.peaks.chance_above(*guard.held_at, Tail::Shape::kPoisson).cautious;
  if (guaranteed_ || guard.never_refuses) return chance;
  const bool reserved = guard.id < scenario_->usable.size() && scenario_->usable[guard.id] < limit.capacity;
  const Chance refusal = seen.peaks.chance_above(
      limit.in_user_terms(reserved ? scenario_->usable[guard.id] : limit.capacity), Tail::Shape::kPoisson);
  if (refusal.cautious < kNegligible && seen.runs_refused == 0) return chance;
  const auto has_no_minute = [&](const CallSite& site) {
    return slack_of(site.fleet, evidence) < client::kFallbackWait;
  };
  if (reserved || some_site(fails) || some_site(has_no_minute)) chance.likely = refusal.likely;
  // One call can outwait a block that retries restart, where many keep it going between them.
  const bool endless_block =
      scenario_->github.block && scenario_->github.block_extends && github::starts_block(guard.id);
  const auto may_be_late = [&](const CallSite& site) {
    return refused_time(site, guard.id).value_or(kForever) > slack_of(site.fleet, evidence);
  };
  if (reserved || endless_block || some_site(may_be_late))
    chance.cautious =
        std::max(chance.cautious, seen.runs_refused > 0 ? beyond_all(evidence) : refusal.cautious);
  return chance;
}

Chance HazardModel::past_last_retry(std::size_t fleet, const Evidence& evidence) const {
  // A call is refused once more only when the backlog is larger by a whole window's worth.
  constexpr double kOneMoreRefusal = 1.0 / 30;
  const std::int64_t most = evidence.fleets[fleet].most_refusals_of_call;
  if (most == 0) return {};
  const std::int64_t to_spare =
      std::max<std::int64_t>(0, refusals_survived(scenario_->fleets[fleet].policy) - most);
  return {0, beyond_all(evidence) * std::pow(kOneMoreRefusal, static_cast<double>(to_spare))};
}

Chance HazardModel::by_fault(std::size_t index, const Evidence& evidence) {
  constexpr std::int64_t kLongestStreak = 16;
  const std::vector<github::Fault>& faults = scenario_->github.faults;
  const github::Fault& fault = faults[index];
  const double firings = fault.probability * static_cast<double>(evidence.fault_matches[index]) /
                         static_cast<double>(evidence.runs - evidence.harmed);
  // What happens in every run has been seen for what it is.
  if (firings == 0 || (fault.probability == 1 && firings >= 1)) return {};
  double again = fault.probability == 1 ? 1 : 0;
  for (const github::Fault& other : faults) again += other.probability < 1 ? other.probability : 0;
  again = std::min(again, 1.0);

  double matched = 0;
  double harmed = 0;
  for (const CallSite& site : sites_) {
    if (reaction(site, index, 1) == Reaction::kNotMatched) continue;
    matched += site.requests;
    double streak = 1;
    for (std::int64_t times = 1;
         times <= std::min(fault.first, kLongestStreak) && firings * streak > kNegligible; ++times) {
      if (reaction(site, index, times) == Reaction::kHarmed) {
        harmed += site.requests * streak;
        break;
      }
      streak *= again;
    }
  }
  const double chance = matched > 0 ? firings * harmed / matched : 0;
  return {chance, chance};
}

std::optional<Duration> HazardModel::refused_time(const CallSite& site, github::LimitId limit) {
  const auto [entry, fresh] = refused_times_.try_emplace({&site, limit});
  if (fresh) entry->second = time_past_refusal(*scenario_, site, limit);
  return entry->second;
}

Reaction HazardModel::reaction(const CallSite& site, std::size_t fault, std::int64_t times) {
  const auto [entry, fresh] = reactions_.try_emplace({&site, fault, times});
  if (fresh) entry->second = reaction_to_fault(*scenario_, site, scenario_->github.faults[fault], times);
  return entry->second;
}

}  // namespace cao::study

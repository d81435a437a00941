#pragma once

#include <map>

#include "model/study/evidence.hpp"
#include "model/study/result.hpp"
#include "model/study/single_call.hpp"

namespace cao::study {

struct Hazard {
  Chance chance;  ///< Of harm in one more run.
  Bottleneck cause;
  bool cannot_be_refused = false;
};

/// Estimates the chance of harm from runs that met none. Harm lies past a few cliffs: a limit that refuses or
/// holds back a call, the time that a job is allowed, the last retry, and a fault that a call does not
/// survive. How near the runs came to each is a smooth figure, so a few of them say much.
class HazardModel {
 public:
  /// The scenario must outlive it.
  explicit HazardModel(const scenario::Scenario& scenario);

  /// The evidence must have a healthy run, and be of this scenario or of one that differs only in its blocks.
  Hazard estimate(const Evidence& evidence);

 private:
  /// A limit of an identity, and what the clients that spend it know of it.
  struct Guarded {
    github::LimitId id;
    const github::Limit* limit;
    std::vector<const CallSite*> sites;
    std::optional<double> held_at;  // Where a client starts to hold calls back.
    bool never_refuses = false;     // One budget covers all who spend it.
  };

  [[nodiscard]] Guarded guarded(std::uint32_t identity, github::LimitId id) const;
  Chance past_limit(const Guarded& guard, const Evidence::Limit& seen, const Evidence& evidence);
  [[nodiscard]] Chance past_last_retry(std::size_t fleet, const Evidence& evidence) const;
  Chance by_fault(std::size_t fault, const Evidence& evidence);
  [[nodiscard]] Duration slack_of(std::size_t fleet, const Evidence& evidence) const;
  std::optional<Duration> refused_time(const CallSite& site, github::LimitId limit);
  Reaction reaction(const CallSite& site, std::size_t fault, std::int64_t times);

  const scenario::Scenario* scenario_;
  std::vector<CallSite> sites_;
  std::vector<Guarded> limits_;  // In the order of Outcome::limits.
  bool guaranteed_;
  std::map<std::pair<const CallSite*, github::LimitId>, std::optional<Duration>> refused_times_;
  std::map<std::tuple<const CallSite*, std::size_t, std::int64_t>, Reaction> reactions_;
};

}  // namespace cao::study

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "fleet/metrics.hpp"
#include "github/server.hpp"

namespace cao::fleet {

/// One limit of one identity, in users' units: requests, points or CPU seconds.
struct LimitUse {
  std::string identity;
  std::string limit;
  Duration window{};
  double capacity = 0;
  double peak = 0;
  std::int64_t refusals = 0;
  Duration blocked{};
  std::vector<std::pair<std::string, double>> spent_by;
  double reserve = 0;  ///< The part of the capacity that is meant to stay unspent.

  [[nodiscard]] bool reached_reserve() const { return reserve > 0 && peak > capacity - reserve; }
  [[nodiscard]] double headroom() const { return capacity > 0 ? 1 - peak / capacity : 0; }
  [[nodiscard]] bool touched() const { return peak > 0 || refusals > 0; }
};

/// Every limit that applies, by identity. `spenders` names the server's fleets.
std::vector<LimitUse> limit_uses(const github::Server& server, const github::Settings& settings,
                                 std::span<const std::string_view> spenders);

struct FleetOutcome {
  std::string name;
  std::string policy;
  Metrics metrics;
  /// From when a job was due to its end. The percentiles are within 2%.
  Duration job_p50{}, job_p90{}, job_p99{}, job_max{};
  double runner_minutes_waiting = 0;  ///< Holding a runner while the client waited.
  std::int64_t expired_tokens = 0;    ///< Requests that met a 401 for that.
  std::int64_t missed_deadlines = 0;  ///< Calls that gave up because their next try would be too late.
};

/// A run in a fixed number of equal buckets, however long it is.
struct Timeline {
  struct Series {
    std::vector<double> peak;
    std::vector<std::int64_t> refusals;
  };

  Duration bucket{};
  std::vector<Series> limits;  ///< In the order of Outcome::limits.
  /// Jobs, averaged over each bucket.
  std::vector<double> working, waiting, queued;
  std::vector<std::int64_t> sent, refused;
};

struct Outcome {
  std::uint64_t seed = 0;
  std::uint64_t digest = 0;
  bool stopped_early = false;  ///< By Options::stop, so the counts are partial.
  Metrics metrics;
  std::vector<FleetOutcome> fleets;
  std::vector<LimitUse> limits;
  std::optional<Timeline> timeline;
};

}  // namespace cao::fleet

#pragma once

#include <array>
#include <climits>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cao/admission/ledger.hpp"
#include "cao/client/classify.hpp"
#include "cao/core/quantity.hpp"

// The settings of each layer of the transport. docs/client.md describes the file that they come from.
namespace cao::client {

inline constexpr int kUnlimited = INT_MAX;

/// What a live driver gives a policy that sets no timeout, or that would try for as long as its job lasts.
inline constexpr Duration kTimeoutOutsideJobs = 60s;
inline constexpr int kReadErrorsOutsideJobs = 5;

/// A request passes the lanes that apply to it in this order.
enum class Lane : std::uint8_t { kWrite, kContent, kSearch, kRead, kAny };
inline constexpr std::size_t kLanes = 5;

struct Gaps {
  enum class Measured : std::uint8_t {
    kStart,  ///< Between the starts of two requests.
    kEnd,    ///< From the end of one to the start of the next.
    kGate,   ///< Between passages of each lane alone, so a later lane can bunch what an earlier one spaced.
  };

  std::array<Duration, kLanes> by_lane{};
  Measured measured = Measured::kStart;
  Duration early{};  ///< A wait at a gate ends this much too soon, which does not move the later turns.
  bool graphql_is_write = false;  ///< Every GraphQL call takes the write lane, and never the content lane.

  [[nodiscard]] Duration of(Lane lane) const { return by_lane[static_cast<std::size_t>(lane)]; }
};

/// What is added to a wait: up to a fixed time, or up to a share of that wait.
struct Jitter {
  Duration fixed{};
  double share = 0;

  [[nodiscard]] bool draws() const { return fixed > 0s || share > 0; }
  [[nodiscard]] DurationRange on(Duration wait) const {
    return {0s, fixed + from_seconds(to_seconds(wait) * share)};
  }
};

struct Backoff {
  enum class Growth : std::uint8_t { kExponential, kQuadratic };

  Duration base = 2s;
  Duration cap = 60s;
  Growth growth = Growth::kExponential;
  Jitter jitter{1s};
  /// The first inner step of each round is numbered by the outer retries so far.
  bool inner_follows_outer = false;
};

/// The first rule that matches a failed reply and has retries left decides the wait.
struct RetryRule {
  enum class Wait : std::uint8_t {
    kAdvised,     ///< The longer of the backoff and what the reply asks for.
    kBackoff,     ///< The backoff alone.
    kRetryAfter,  ///< `retry-after`, else a minute.
    kReset,       ///< A second past the reset, by the local clock.
    kPause,       ///< None of its own: the account's pause holds it.
  };

  Signs when = 0;  ///< Any of these; empty matches all.
  std::vector<int> statuses;
  std::vector<int> except_statuses;
  std::vector<Method> except_methods;
  Wait wait = Wait::kAdvised;
  int retries = kUnlimited;  ///< Inner rules share one count, and outer rules another.
  bool inner = false;  ///< It skips the gaps and keeps its in-flight slot. An outer retry resets its count.
};

struct Budget {
  enum class Counts : std::uint8_t { kContent, kIssues, kRestPoints, kGraphqlPoints, kRequests, kPool };

  std::string name;
  Counts counts = Counts::kPool;
  std::int64_t limit = 1;
  Duration window{};  ///< With padding for the time between permission and arrival.
  std::uint64_t key = 0;
};

struct PauseRule {
  admission::Escalation escalation;
  bool aligned = false;  ///< See Escalation::clock_ahead.
  Jitter jitter;
};

struct BreakerRule {
  int after = 3;
  Duration open_for = kForever;  ///< The rest of the job.
  Duration shared_for = 60s;
};

struct Policy {
  std::string name;
  std::string imitates;  ///< The program and version, for a peer's preset.

  Gaps gap;
  int max_in_flight = kUnlimited;
  bool retries_need_slot = true;
  std::optional<Duration> timeout;

  int attempts = 1;
  std::optional<Duration> deadline;  ///< For each operation whose context gives none.
  bool uses_job_deadline = false;    ///< A driver that knows when its job will be stopped should give that.
  /// How many 5xx or silences end a read that is not essential. For a driver that has no job's timeout.
  int read_errors = kUnlimited;
  Backoff backoff;
  std::vector<RetryRule> retry;

  /// Waits out a pool's window once fewer than this remain: by pool, and for any other.
  std::vector<std::pair<std::string, std::int64_t>> hold_below;
  std::int64_t hold_others_below = 0;

  std::vector<Budget> budget;
  bool pulls_are_issues = false;  ///< For the budgets of issues.
  std::optional<PauseRule> pause;
  std::optional<PauseRule> shared_pause;  ///< While the store answers.
  bool learn = false;  ///< From refusals: lower limits, strays, and whether others are getting through.
  std::optional<BreakerRule> breaker;
  bool shared = false;

  bool etags = false;
  bool check_before_resend = false;
  Duration settle = 10s;

  [[nodiscard]] bool asks_ledger() const { return pause || !budget.empty(); }
  [[nodiscard]] bool tracks_quota() const { return hold_others_below > 0 || !hold_below.empty(); }

  [[nodiscard]] std::int64_t hold_threshold(std::string_view pool) const {
    for (const auto& [named, threshold] : hold_below) {
      if (named == pool) return threshold;
    }
    return hold_others_below;
  }
};

}  // namespace cao::client

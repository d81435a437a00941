#pragma once

#include <cstdint>

#include "fleet/listener.hpp"
#include "fleet/outcome.hpp"
#include "scenario/scenario.hpp"

namespace cao::fleet {

struct Options {
  /// For a search, which needs only the first sign of failure. The outcome is then partial.
  enum class Stop : std::uint8_t { kAtEnd, kAtHarm, kAtHarmOrRefusal };

  Stop stop = Stop::kAtEnd;
  /// Past this many events it throws InputError. Retries can take a run far beyond its expected work.
  std::int64_t most_events = 2'000'000'000;
  Listener* listener = nullptr;
  /// Records a timeline over this span, which an earlier run of the same seed tells.
  std::optional<Duration> timeline_span;
};

/// One run. The same scenario and seed always give the same outcome. Throws InputError past the limits on
/// simulated work, and InvariantError if the run broke one of the simulator's own rules.
Outcome simulate(const scenario::Scenario& scenario, std::uint64_t seed, const Options& options = {});

}  // namespace cao::fleet

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "fleet/simulate.hpp"
#include "study/summary.hpp"

// Many seeds of one scenario, on all cores. Results never depend on how many there are.
namespace cao::study {

/// Hears how far a stage has come, from one thread at a time.
using Progress = std::function<void(std::string_view stage, std::int64_t done, std::int64_t total)>;

struct Seeds {
  std::uint64_t first = 1;
  std::int64_t count = 1;
  int threads = 0;  ///< 0 is one for each core.
  Progress progress;
};

/// An InvariantError, with the words to add to the command to meet it again.
class BrokenRun : public InvariantError {
 public:
  BrokenRun(const char* rule, std::vector<std::string> replay_flags)
      : InvariantError{rule}, flags{std::move(replay_flags)} {}

  std::vector<std::string> flags;
};

struct Sweep {
  std::vector<SeedSummary> seeds;
  fleet::Outcome worst;
};
Sweep sweep(const scenario::Scenario& scenario, const Seeds& seeds);

/// Whether every seed passes, found with as little work as can be.
struct Trial {
  std::optional<fleet::Outcome> failure;  ///< Of the lowest seed that fails, up to the moment that it did.
  // If none does:
  Duration median_finish{};
  std::int64_t most_refused = 0;
};
Trial trial(const scenario::Scenario& scenario, const Seeds& seeds, const fleet::Options& options);

}  // namespace cao::study

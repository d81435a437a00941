#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Scenario files drawn by rapidcheck. They shrink towards fewer keys and smaller numbers.
namespace cao::testing {

/// What may be drawn. By default, anything.
struct Variety {
  enum class Faults : std::uint8_t {
    kAny,
    kHonest,   ///< Only a 5xx or silence hides a write, which lands within ten seconds.
    kPassing,  ///< Honest ones that a retry can mend, in the first twenty minutes.
    kNone,
  };

  std::vector<std::string> policies;  ///< Empty for every built-in one, and drawn ones too.
  Faults faults = Faults::kAny;
  bool blocks_vary = true;
  bool can_finish = false;  ///< Nothing but a limit stands between a job and its end.
  bool scaled = false;      ///< Every fleet has `$n` jobs, and `n` is the scale.
};

struct Drawn {
  std::string yaml;
  std::uint64_t seed = 1;
};

/// Call it in the body of a property. A failure prints the file and its seed.
Drawn any_scenario(const Variety& variety = {});

}  // namespace cao::testing

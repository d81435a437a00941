#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenario/source.hpp"
#include "study/search.hpp"
#include "study/seeds.hpp"

namespace cao::study {

/// Words to add to a command: "--set NAME=VALUE" and "--policy NAME" pairs.
using Flags = std::vector<std::string>;

Flags set_flag(std::string_view name, std::string_view value);

/// Tries changes to a scenario exactly as a user would make them, on the run's own seeds, within a bound on
/// work. The bound counts simulated work, never time, so results do not depend on the machine.
class Laboratory {
 public:
  Laboratory(const scenario::Source& source, const scenario::Scenario& scenario, Seeds seeds);

  [[nodiscard]] const scenario::Scenario& scenario() const { return *scenario_; }
  [[nodiscard]] const scenario::Source& source() const { return *source_; }
  [[nodiscard]] const Seeds& seeds() const { return seeds_; }
  [[nodiscard]] double most_in_trial() const { return most_in_trial_; }

  /// Nothing if the change makes the scenario invalid. It may be too large to simulate.
  [[nodiscard]] std::optional<scenario::Scenario> changed(const Flags& flags) const;

  /// Null if it is invalid, or too much work. Asking again is free.
  const Trial* attempt(const Flags& flags, fleet::Options::Stop stop);
  Passes passes(const Flags& flags, fleet::Options::Stop stop);

  /// How many attempts were too much work.
  [[nodiscard]] std::int64_t trials_given_up() const { return trials_given_up_; }

  /// Starts a stage, with a fresh allowance of work.
  void begin(std::string stage);

 private:
  std::optional<Trial> run_trial(const Flags& flags, fleet::Options::Stop stop);

  const scenario::Source* source_;
  const scenario::Scenario* scenario_;
  Seeds seeds_;
  double most_in_trial_;
  double allowance_ = 0;
  std::string stage_;
  std::int64_t trials_in_stage_ = 0;
  std::int64_t trials_given_up_ = 0;
  std::map<std::pair<Flags, fleet::Options::Stop>, Trial> tried_;
};

}  // namespace cao::study

#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace cao::crosscheck {

/// What the closed form expects of one limit, in users' units.
struct ExpectedUse {
  std::string identity;
  std::string limit;  ///< Or "runner", for a fleet's time, or "admission".
  double capacity = 0;
  double busiest_window = 0;
  bool violated = false;
  bool in_one_window = false;  ///< All demand falls in a single window, so timing cannot matter.
};

struct Expected {
  std::vector<ExpectedUse> uses;  ///< The fullest first, with any that are violated ahead of all.

  [[nodiscard]] bool fits() const { return uses.empty() || !uses.front().violated; }
  [[nodiscard]] const ExpectedUse* find(std::string_view identity, std::string_view limit) const;
};

/// Compiles the scenario to a schema-1 model, with `margin` of each limit in reserve, and evaluates it.
Expected expected_use(const scenario::Scenario& scenario, double margin);

}  // namespace cao::crosscheck

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "study/result.hpp"

// The capacity-regression gate: what it measures, and which changes are for the worse.
namespace cao::study {

/// One scenario's measures by name, each as the words that people read in a baseline and its diffs.
using Measures = std::map<std::string, std::string, std::less<>>;

/// Every measure, in the order that reports give them.
std::vector<std::string_view> measure_names();

Measures measure(const RunResult& result);

/// Whether `text` is a value that this measure can have.
bool is_value_of(std::string_view name, std::string_view text);

/// A scenario's trend is the highest of its changes'.
enum class Trend : std::uint8_t { kSame, kChanged, kBetter, kWorse };
inline constexpr auto kTrendNames = std::to_array<std::string_view>({"same", "changed", "better", "worse"});

struct Change {
  std::string_view measure;
  std::string before;
  std::string now;
  Trend trend = Trend::kChanged;
};

std::vector<Change> changes_between(const Measures& before, const Measures& now);

struct GatedScenario {
  std::string name;
  std::string file;
  std::vector<Change> changes;

  [[nodiscard]] Trend trend() const;
};

struct GateResult {
  std::vector<GatedScenario> scenarios;
  std::vector<std::string> not_checked;  ///< In the baseline, but not among the files.

  [[nodiscard]] std::int64_t count(Trend trend) const;
  [[nodiscard]] bool passed() const { return count(Trend::kWorse) == 0; }
};

}  // namespace cao::study

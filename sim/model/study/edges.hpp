#pragma once

#include "model/study/assurance.hpp"

// Searches along a scale, by simulation.
namespace cao::study {

/// The flags that put the scenario at one load of its scale.
Flags flags_at(const scenario::Scale& scale, std::int64_t load);

struct SimulatedEdge : Edge {
  std::optional<fleet::Outcome> failure;  ///< At the next load, unless `at_least`.
};

/// Where one seed passes while it fails at the next load.
SimulatedEdge edge_of_seed(Experiments& experiments, const scenario::Scale& scale, std::uint64_t seed,
                           std::int64_t start, fleet::Options::Stop stop, std::int64_t highest);

/// Where every seed of the run passes while one fails at the next load.
SimulatedEdge edge_of_all_seeds(Experiments& experiments, const scenario::Scale& scale, std::int64_t start,
                                fleet::Options::Stop stop);

struct AssuredEdge : Edge {
  Assurance beyond;          ///< Of the easiest load that does not hold.
  std::int64_t advised = 0;  ///< `load`, or a little less where that rests on few runs.
};

/// The hardest load from `lowest` to `highest` that always holds, to within a few percent. `with` are other
/// changes to make.
AssuredEdge assured_edge(Assurer& assurer, const scenario::Scale& scale, Range<std::int64_t> loads,
                         const Flags& with = {});

/// A load easier than `load` by that factor on the scale's own value, and by at least one. It may be below 1.
std::int64_t eased(const scenario::Scale& scale, std::int64_t load, double factor);
/// The opposite. It may be past the scale's highest load.
std::int64_t harder(const scenario::Scale& scale, std::int64_t load, double factor);

}  // namespace cao::study

#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "study/gate.hpp"

namespace cao::study {

/// By each scenario's name, so that it holds wherever the files and the working folder are.
using Baseline = std::map<std::string, Measures>;

/// Throws InputError if it is missing, damaged or of a later version.
Baseline load_baseline(const std::filesystem::path& file);

/// What an update keeps: nothing of a baseline that is missing or damaged. Throws InputError for a file that
/// is something else, because the update would destroy it.
Baseline salvage_baseline(const std::filesystem::path& file);

std::string baseline_text(const Baseline& baseline);
std::string json_text(const GateResult& result);

}  // namespace cao::study

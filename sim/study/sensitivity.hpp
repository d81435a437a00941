#pragma once

#include <vector>

#include "study/laboratory.hpp"
#include "study/result.hpp"

namespace cao::study {

/// The verdict under each other guess at what GitHub does not disclose: whether secondary windows slide, how
/// long a content block lasts, and whether trying again restarts it.
std::vector<Variant> try_other_settings(Laboratory& laboratory, const RunResult& result);

}  // namespace cao::study

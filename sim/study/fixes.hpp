#pragma once

#include <vector>

#include "study/laboratory.hpp"
#include "study/result.hpp"

namespace cao::study {

/// Tries the changes that a user could make to an unhealthy run, and returns those that work. The kinds come
/// in order of how much must change (the scale, the launch, runners, the client, the identity), each at the
/// smallest size that works. It never adds an account: that is against GitHub's terms.
std::vector<Fix> find_fixes(Laboratory& laboratory, const RunResult& result);

}  // namespace cao::study

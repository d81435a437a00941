#pragma once

#include "study/laboratory.hpp"
#include "study/result.hpp"

namespace cao::study {

/// The five maxima of a scenario that has a scale.
Capacity find_maxima(Laboratory& laboratory);

/// The flags that put the scenario at one load of its scale.
Flags flags_at(const scenario::Scale& scale, std::int64_t load);

}  // namespace cao::study

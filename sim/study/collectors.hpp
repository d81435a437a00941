#pragma once

#include "study/laboratory.hpp"
#include "study/result.hpp"

namespace cao::study {

/// The five maxima of a schema-1 file, and the runs in which collectors spend their whole grants.
Capacity find_collector_maxima(Laboratory& laboratory);

}  // namespace cao::study

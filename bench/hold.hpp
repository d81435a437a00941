#pragma once

#include <array>
#include <cstdint>

// The hold workload: N processes each sleep an exponential time and wake, for ever. The kernel and its ns-3
// twin draw from this one sampler, so only their queues differ.
namespace cao::bench {

inline constexpr std::array<std::int64_t, 3> kHoldSizes{100, 10'000, 1'000'000};

/// A second on average.
std::int64_t draw_sleep_microseconds();

}  // namespace cao::bench

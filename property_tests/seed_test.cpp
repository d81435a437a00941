#include <gtest/gtest.h>

#include <cstdlib>

namespace {

/// rapidcheck would draw a new seed on each run, and a failure in CI must be one that anybody can repeat.
/// RC_PARAMS, as in RC_PARAMS="seed=7 max_success=10000", replaces this.
class FixedSeed : public ::testing::Environment {
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  void SetUp() override { ::setenv("RC_PARAMS", "seed=1 max_success=400", 0); }
};

[[maybe_unused]] const auto* const kFixedSeed = ::testing::AddGlobalTestEnvironment(new FixedSeed);

}  // namespace

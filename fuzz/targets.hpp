#pragma once

#include <span>
#include <string_view>

namespace cao::fuzz {

/// A parser under test. Its starting inputs are the files in seeds/NAME.
struct Target {
  std::string_view name;
  /// May throw InputError. Any other exception is a finding.
  void (*read)(std::string_view input);
};

std::span<const Target> all_targets();

}  // namespace cao::fuzz

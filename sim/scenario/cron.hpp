#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/time.hpp"

namespace cao::scenario {

/// A five-field POSIX cron schedule in UTC, as GitHub Actions takes it.
class Cron {
 public:
  static constexpr std::size_t kMostInSchedule = 100;

  static std::optional<Cron> parse(std::string_view text);

  /// The first time at or after `from`; nothing for a date that never comes, such as 30 February.
  [[nodiscard]] std::optional<WallTime> next(WallTime from) const;

 private:
  [[nodiscard]] bool runs_on(std::chrono::sys_days day) const;

  std::array<std::uint64_t, 5> allowed_{};  // A bit for each value of minute, hour, day, month and weekday.
  bool either_day_ = false;                 // With both day fields restricted, cron runs on either.
};

}  // namespace cao::scenario

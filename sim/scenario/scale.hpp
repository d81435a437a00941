#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/quantity.hpp"
#include "document/field.hpp"

namespace cao::scenario {

/// The parameter whose maximum is wanted, as an axis of whole loads from 1 up. A higher load is always meant
/// to be harder: a larger count or rate, or a shorter duration.
struct Scale {
  enum class Kind : std::uint8_t { kCount, kRate, kDuration };

  static constexpr std::int64_t kHighestLoad = 1'000'000;

  std::string name;
  Kind kind = Kind::kCount;
  Duration unit{};           ///< A rate's period, or a duration's step.
  std::int64_t written = 1;  ///< The load nearest to the file's own value.

  /// The parameter's value as a file would give it: "35", "90/h", "2m30s".
  [[nodiscard]] std::string text_at(std::int64_t load) const;
  /// The same as a number: a count, a count in each period, or seconds.
  [[nodiscard]] double number_at(std::int64_t load) const;
};

std::optional<Scale> decode_scale(const document::Field& scale, const document::Field& params);

}  // namespace cao::scenario

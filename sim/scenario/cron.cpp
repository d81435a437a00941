#include "scenario/cron.hpp"

#include <bit>

#include "core/text.hpp"

namespace cao::scenario {
namespace {

namespace chrono = std::chrono;

struct Column {
  int least, most;
  std::string_view names;  // Three letters each, from `least`.
};
constexpr std::array<Column, 5> kColumns{{{0, 59, ""},
                                          {0, 23, ""},
                                          {1, 31, ""},
                                          {1, 12, "janfebmaraprmayjunjulaugsepoctnovdec"},
                                          {0, 7, "sunmontuewedthufrisat"}}};

std::optional<int> parse_value(std::string_view text, const Column& column) {
  const std::size_t at = text.size() == 3 ? column.names.find(to_lower(text)) : std::string_view::npos;
  if (at != std::string_view::npos && at % 3 == 0) return column.least + static_cast<int>(at / 3);
  const auto value = parse_exactly<int>(text);
  return value && *value >= column.least && *value <= column.most ? value : std::nullopt;
}

std::optional<std::uint64_t> parse_column(std::string_view text, const Column& column) {
  std::uint64_t allowed = 0;
  for (const std::string_view part : split(text, ',')) {
    const auto [range, step_text] = split_once(part, "/");
    const auto step = contains(part, "/") ? parse_exactly<int>(step_text) : 1;
    const auto first = range == "*" ? column.least : parse_value(split_once(range, "-").first, column);
    auto last = range == "*" || contains(part, "/") ? column.most : first;
    if (contains(range, "-")) last = parse_value(split_once(range, "-").second, column);
    if (!step || *step < 1 || *step > 1000 || !first || !last || *last < *first) return std::nullopt;
    for (int value = *first; value <= *last; value += *step) allowed |= std::uint64_t{1} << value;
  }
  return allowed;
}

bool has_bit(std::uint64_t bits, unsigned index) { return ((bits >> index) & 1) != 0; }

}  // namespace

std::optional<Cron> Cron::parse(std::string_view text) {
  std::string spaced{text};
  std::ranges::replace(spaced, '\t', ' ');
  std::vector<std::string_view> fields = split(trim(spaced), ' ');
  std::erase(fields, "");
  if (fields.size() != kColumns.size()) return std::nullopt;
  Cron cron;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto allowed = parse_column(fields[i], kColumns[i]);
    if (!allowed) return std::nullopt;
    cron.allowed_[i] = *allowed;
  }
  if (has_bit(cron.allowed_[4], 7)) cron.allowed_[4] |= 1;
  cron.either_day_ = !fields[2].starts_with('*') && !fields[4].starts_with('*');
  return cron;
}

bool Cron::runs_on(chrono::sys_days day) const {
  const chrono::year_month_day date{day};
  const bool by_date = has_bit(allowed_[2], static_cast<unsigned>(date.day()));
  const bool by_weekday = has_bit(allowed_[4], chrono::weekday{day}.c_encoding());
  return has_bit(allowed_[3], static_cast<unsigned>(date.month())) &&
         (either_day_ ? by_date || by_weekday : by_date && by_weekday);
}

std::optional<WallTime> Cron::next(WallTime from) const {
  // 29 February can be eight years away.
  constexpr chrono::days kLongestSearch{366 * 8};
  const auto start = chrono::ceil<chrono::minutes>(from);
  const auto first_day = chrono::floor<chrono::days>(start);
  for (auto day = first_day; day <= first_day + kLongestSearch; ++day) {
    if (!runs_on(day)) continue;
    const auto earliest = static_cast<unsigned>(day == first_day ? (start - day).count() : 0);
    for (unsigned hour = earliest / 60; hour < 24; ++hour) {
      const unsigned skipped = hour == earliest / 60 ? earliest % 60 : 0;
      const std::uint64_t minutes = allowed_[0] >> skipped << skipped;
      if (has_bit(allowed_[1], hour) && minutes != 0)
        return day + chrono::hours{hour} + chrono::minutes{std::countr_zero(minutes)};
    }
  }
  return std::nullopt;
}

}  // namespace cao::scenario

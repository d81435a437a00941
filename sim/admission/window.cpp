#include "admission/window.hpp"

#include <algorithm>

namespace cao::admission {

void UnitLog::add(Instant at, std::int64_t units) {
  if (!entries_.empty() && entries_.back().at >= at) {
    entries_.back().total += units;
  } else {
    entries_.push({at, dropped_ + this->units() + units});
  }
}

void UnitLog::take_back(std::int64_t units) {
  const std::int64_t kept = dropped_ + std::max<std::int64_t>(0, this->units() - units);
  while (entries_.size() > 1 && (entries_.end() - 2)->total >= kept) entries_.pop_back();
  if (!entries_.empty()) entries_.back().total = kept;
}

void UnitLog::drop_through(Instant limit) {
  while (!entries_.empty() && entries_.front().at <= limit) dropped_ = entries_.pop().total;
}

void UnitLog::clear() {
  entries_.clear();
  dropped_ = 0;
}

Instant UnitLog::time_of(std::int64_t nth) const {
  return std::ranges::lower_bound(entries_, dropped_ + nth, {}, &Entry::total)->at;
}

void Window::expire(Instant now) {
  spent.drop_through(now - length);
  promised.drop_through(now);
}

std::optional<Instant> Window::turn_for(std::int64_t units, std::int64_t limit, bool had_turn) const {
  // A request dearer than the whole budget goes alone, rather than never.
  units = std::min(units, limit);
  if (had_turn && spent.units() + units <= limit) return std::nullopt;
  const std::int64_t excess = spent.units() + promised.units() + units - limit;
  if (excess <= 0) return std::nullopt;
  return (excess <= spent.units() ? spent.time_of(excess) : promised.time_of(excess - spent.units())) +
         length;
}

}  // namespace cao::admission

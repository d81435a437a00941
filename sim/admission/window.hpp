#pragma once

#include <cstdint>
#include <optional>

#include "core/fifo.hpp"
#include "core/time.hpp"

namespace cao::admission {

/// Units at times, oldest first, with running totals so that any question is one binary search.
class UnitLog {
 public:
  struct Entry {
    Instant at;
    std::int64_t total;  ///< Of all units ever added, up to and with this entry.
  };

  /// An earlier time than the newest entry's counts as that entry's.
  void add(Instant at, std::int64_t units);
  /// Removes the newest units.
  void take_back(std::int64_t units);
  /// Forgets entries at or before `limit`.
  void drop_through(Instant limit);
  void clear();

  [[nodiscard]] std::int64_t units() const { return entries_.empty() ? 0 : entries_.back().total - dropped_; }
  /// When the nth oldest unit was added, from 1 to units().
  [[nodiscard]] Instant time_of(std::int64_t nth) const;

  /// Calls `visit(time, units)` for each entry, so that a store can save the log.
  template <typename Visitor>
  void for_each(Visitor visit) const {
    std::int64_t before = dropped_;
    for (const Entry& entry : entries_) {
      visit(entry.at, entry.total - before);
      before = entry.total;
    }
  }

 private:
  Fifo<Entry> entries_;
  std::int64_t dropped_ = 0;
};

/// One budget's sliding window. Sliding is the stricter kind, so it is safe whichever kind the server uses.
///
/// A caller that does not fit is promised a turn: the time at which enough will have expired for it and for
/// all promised before it. So waiters come back one by one, and one that dies holds nothing past its turn.
struct Window {
  std::uint64_t key = 0;
  Duration length{};
  UnitLog spent;
  UnitLog promised;

  void expire(Instant now);

  /// When `units` more will fit under `limit`, or nothing if they fit now. Call expire() first.
  [[nodiscard]] std::optional<Instant> turn_for(std::int64_t units, std::int64_t limit, bool had_turn) const;
};

}  // namespace cao::admission

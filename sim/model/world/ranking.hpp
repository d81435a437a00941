#pragma once

#include <span>
#include <vector>

#include "model/world/things.hpp"

namespace cao::world {

/// An issue's place in an order.
struct Ranked {
  std::int64_t key = 0;
  Id number = 0;

  auto operator<=>(const Ranked&) const = default;
};

/// A sorted set that can be read by place. It is kept in short blocks, so that a change moves only one.
class Ranking {
 public:
  explicit Ranking(std::span<const Ranked> sorted);

  [[nodiscard]] std::size_t size() const { return bounds_.empty() ? 0 : bounds_.back().end; }
  [[nodiscard]] Ranked operator[](std::size_t place) const;
  [[nodiscard]] std::vector<Ranked> from(Ranked least) const;

  /// Inserting what is there, or erasing what is not, changes nothing.
  void insert(Ranked ranked);
  void erase(Ranked ranked);

 private:
  struct Bound {
    Ranked last;
    std::size_t end = 0;  // How many are in this block and those before it.
  };

  /// The first block that does not end before `ranked`.
  [[nodiscard]] std::size_t block_for(Ranked ranked) const;

  std::vector<Bound> bounds_;
  std::vector<std::vector<Ranked>> blocks_;  // None is empty.
};

}  // namespace cao::world

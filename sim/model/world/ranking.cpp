#include "model/world/ranking.hpp"

#include <algorithm>

namespace cao::world {
namespace {

/// A block is split when it reaches twice this.
constexpr std::size_t kUsualBlock = 64;

}  // namespace

Ranking::Ranking(std::span<const Ranked> sorted) {
  while (!sorted.empty()) {
    const auto block = sorted.first(std::min(kUsualBlock, sorted.size()));
    blocks_.emplace_back(block.begin(), block.end());
    bounds_.push_back({block.back(), size() + block.size()});
    sorted = sorted.subspan(block.size());
  }
}

std::size_t Ranking::block_for(Ranked ranked) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(bounds_, ranked, {}, &Bound::last) -
                                  bounds_.begin());
}

Ranked Ranking::operator[](std::size_t place) const {
  const auto bound = std::ranges::upper_bound(bounds_, place, {}, &Bound::end);
  const std::vector<Ranked>& block = blocks_[static_cast<std::size_t>(bound - bounds_.begin())];
  return block[block.size() - (bound->end - place)];
}

std::vector<Ranked> Ranking::from(Ranked least) const {
  std::vector<Ranked> all;
  for (const std::vector<Ranked>& block : std::span{blocks_}.subspan(block_for(least)))
    all.insert(all.end(), std::ranges::lower_bound(block, least), block.end());
  return all;
}

void Ranking::insert(Ranked ranked) {
  if (blocks_.empty()) {
    *this = Ranking{{&ranked, 1}};
    return;
  }
  const std::size_t index = std::min(block_for(ranked), blocks_.size() - 1);
  std::vector<Ranked>& block = blocks_[index];
  const auto place = std::ranges::lower_bound(block, ranked);
  if (place != block.end() && *place == ranked) return;
  block.insert(place, ranked);
  bounds_[index].last = block.back();
  for (Bound& bound : std::span{bounds_}.subspan(index)) ++bound.end;
  if (block.size() < 2 * kUsualBlock) return;

  std::vector<Ranked> later(block.begin() + kUsualBlock, block.end());
  block.resize(kUsualBlock);
  const auto offset = static_cast<std::ptrdiff_t>(index);
  bounds_.insert(bounds_.begin() + offset, {block.back(), bounds_[index].end - later.size()});
  blocks_.insert(blocks_.begin() + offset + 1, std::move(later));
}

void Ranking::erase(Ranked ranked) {
  const std::size_t index = block_for(ranked);
  if (index == blocks_.size()) return;
  std::vector<Ranked>& block = blocks_[index];
  const auto place = std::ranges::lower_bound(block, ranked);
  if (*place != ranked) return;
  block.erase(place);
  for (Bound& bound : std::span{bounds_}.subspan(index)) --bound.end;
  if (block.empty()) {
    bounds_.erase(bounds_.begin() + static_cast<std::ptrdiff_t>(index));
    blocks_.erase(blocks_.begin() + static_cast<std::ptrdiff_t>(index));
  } else {
    bounds_[index].last = block.back();
  }
}

}  // namespace cao::world

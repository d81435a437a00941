#pragma once

#include <algorithm>
#include <cstdint>
#include <forward_list>
#include <string>

namespace cao::client {

/// The routes whose replies named another pool than the route table does.
class RoutePools {
 public:
  /// Null for a route that has held no surprise.
  [[nodiscard]] const std::string* find(std::uint64_t route) const {
    const auto found = std::ranges::find(entries_, route, &Entry::route);
    return found == entries_.end() ? nullptr : &found->pool;
  }

  void learn(std::uint64_t route, std::string_view pool) {
    std::erase_if(entries_, [route](const Entry& entry) { return entry.route == route; });
    entries_.push_front({route, std::string{pool}});
    if (std::ranges::distance(entries_) > kMostRoutes) entries_.resize(kMostRoutes);
  }

  void clear() { entries_.clear(); }

 private:
  static constexpr int kMostRoutes = 256;

  struct Entry {
    std::uint64_t route;
    std::string pool;
  };

  std::forward_list<Entry> entries_;  // The newest first. It is nearly always empty, and then small.
};

}  // namespace cao::client

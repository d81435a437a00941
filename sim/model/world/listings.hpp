#pragma once

#include <memory>
#include <unordered_map>

#include "model/world/filter.hpp"
#include "model/world/ranking.hpp"

namespace cao::world {

Ranked rank_of(const Issue& issue, const Issue::Filed& filed, Order order);

/// The filters that were lately used on each repository, each with the issues that pass it. Writes keep them
/// current, so that only a filter's first page takes a pass over the repository.
class Listings {
 public:
  /// Null if it is not held. Neither looks at `since` or the direction.
  [[nodiscard]] std::shared_ptr<const Ranking> find(const Repository& repository, const Filter& filter);
  std::shared_ptr<const Ranking> add(const Repository& repository, const Filter& filter, Ranking ranking);

  /// Moves the issue from where `issue.filed` put it to where it now belongs.
  void refile(const Repository& repository, const Issue& issue);
  void forget(const Repository& repository);

 private:
  struct Listing {
    std::vector<Condition> conditions;
    Order order;
    std::shared_ptr<Ranking> ranking;

    [[nodiscard]] std::size_t bytes() const;
  };

  std::unordered_map<Id, std::vector<Listing>> held_;  // The last used last.
  std::size_t bytes_ = 0;
};

}  // namespace cao::world

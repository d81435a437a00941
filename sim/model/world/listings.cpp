#include "model/world/listings.hpp"

#include <algorithm>

namespace cao::world {
namespace {

constexpr std::size_t kMostListingsEach = 16;
constexpr std::size_t kMostListingBytes = std::size_t{64} << 20;

}  // namespace

Ranked rank_of(const Issue& issue, const Issue::Filed& filed, Order order) {
  if (order == Order::kComments) return {filed.comments, issue.number};
  return {unix_seconds(order == Order::kUpdated ? filed.updated_at : issue.created_at), issue.number};
}

std::size_t Listings::Listing::bytes() const {
  std::size_t total = 1024 + ranking->size() * sizeof(Ranked);
  for (const Condition& condition : conditions) {
    for (const std::string& value : condition.any_of) total += sizeof(Condition) + value.size();
  }
  return total;
}

std::shared_ptr<const Ranking> Listings::find(const Repository& repository, const Filter& filter) {
  std::vector<Listing>& listings = held_[repository.id];
  const auto found = std::ranges::find_if(listings, [&](const Listing& listing) {
    return listing.order == filter.order && listing.conditions == filter.conditions;
  });
  if (found == listings.end()) return nullptr;
  std::rotate(found, found + 1, listings.end());
  return listings.back().ranking;
}

std::shared_ptr<const Ranking> Listings::add(const Repository& repository, const Filter& filter,
                                             Ranking ranking) {
  if (bytes_ > kMostListingBytes) *this = {};
  std::vector<Listing>& listings = held_[repository.id];
  if (listings.size() == kMostListingsEach) {
    bytes_ -= listings.front().bytes();
    listings.erase(listings.begin());
  }
  listings.push_back({filter.conditions, filter.order, std::make_shared<Ranking>(std::move(ranking))});
  bytes_ += listings.back().bytes();
  return listings.back().ranking;
}

void Listings::refile(const Repository& repository, const Issue& issue) {
  const auto found = held_.find(repository.id);
  if (found == held_.end()) return;
  for (const Listing& listing : found->second) {
    Ranking& ranking = *listing.ranking;
    const Ranked was = rank_of(issue, issue.filed, listing.order);
    const Ranked now = rank_of(issue, issue.as_filed(), listing.order);
    const bool is_in = meets(repository, issue, listing.conditions);
    bytes_ -= listing.bytes();
    if (!is_in || was != now) ranking.erase(was);
    if (is_in) ranking.insert(now);
    bytes_ += listing.bytes();
  }
}

void Listings::forget(const Repository& repository) {
  for (const Listing& listing : held_[repository.id]) bytes_ -= listing.bytes();
  held_.erase(repository.id);
}

}  // namespace cao::world

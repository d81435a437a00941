#include "client/etag_cache.hpp"

namespace cao::client {
namespace {

constexpr std::size_t kMostCachedBytes = std::size_t{64} << 20;

std::size_t bytes_in(const std::string& target, const Response& response) {
  return target.size() + response.headers.text().size() + response.body.size();
}

}  // namespace

std::shared_ptr<const EtagCache::Entry> EtagCache::find(const std::string& target) const {
  const auto found = entries_.find(target);
  return found == entries_.end() ? nullptr : found->second;
}

void EtagCache::store(const std::string& target, std::string_view etag, const Response& response) {
  if (const auto stale = entries_.find(target); stale != entries_.end()) {
    bytes_ -= bytes_in(target, stale->second->response);
    entries_.erase(stale);
  }
  // Bots revisit their URLs in cycles, where evicting the oldest would never hit. A full cache keeps its own.
  if (bytes_ + bytes_in(target, response) > kMostCachedBytes) return;
  bytes_ += bytes_in(target, response);
  entries_.emplace(target, std::make_shared<const Entry>(Entry{std::string{etag}, response}));
}

}  // namespace cao::client

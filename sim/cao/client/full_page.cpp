#include "cao/client/full_page.hpp"

#include "cao/client/json.hpp"

namespace cao::client {
namespace {

/// Counts each brace that could open an item of an array, which is far quicker than a parse.
std::size_t most_items_in(std::string_view json) {
  std::size_t count = 0;
  for (std::size_t at = json.find('{', 1); at != json.npos; at = json.find('{', at + 1)) {
    const char before = json[at - 1];
    count += before == ',' || before == '[' || before <= ' ' ? 1 : 0;
  }
  return count;
}

}  // namespace

bool is_full_last_page(std::string_view target, const Response& response) {
  constexpr std::size_t kDefaultPageSize = 30;
  constexpr std::size_t kLargestPageSize = 100;
  if (!response.body.starts_with('[') || link_target(response.headers.find("link").value_or(""), "next"))
    return false;
  const auto asked = parse_exactly<std::size_t>(query_value(target, "per_page").value_or(""));
  const std::size_t page_size = std::min(asked.value_or(kDefaultPageSize), kLargestPageSize);
  if (most_items_in(response.body) < page_size) return false;
  const auto items = json::read_items(response.body);
  return items && items->size() >= page_size;
}

}  // namespace cao::client

#include "cao/proxy/url_rewriter.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "cao/proxy/address.hpp"

namespace cao::proxy {
namespace {

/// How far before its value a key may start.
constexpr std::size_t kLookBack = 128;

bool is_one_of(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

bool holds_api_url(std::string_view key) {
  if (!key.ends_with("_url")) return is_one_of(key, {"url", "href", "self", "git"});
  // Pages for people, and what users give.
  return !is_one_of(key, {"html_url", "browser_download_url", "clone_url", "target_url", "details_url",
                          "log_url", "environment_url", "external_url", "image_url", "mirror_url"});
}

bool holds_users_data(std::string_view key) {
  return is_one_of(key, {"payload", "client_payload", "config", "inputs", "custom_properties", "metadata"});
}

/// The key of a value that starts at `at`, or an empty one. Text cannot pose as `"key":`, because its quotes
/// are escaped. So the body need not be read from its start.
std::string_view key_before(std::string_view json, std::size_t at) {
  std::string_view before = json.substr(0, at).substr(at - std::min(at, kLookBack));
  for (const char wanted : {':', '"'}) {
    while (!before.empty() && before.back() <= ' ') before.remove_suffix(1);
    if (!before.ends_with(wanted)) return {};
    before.remove_suffix(1);
  }
  const std::size_t quote = before.rfind('"');
  if (quote == before.npos || before.substr(0, quote).ends_with('\\')) return {};
  return before.substr(quote + 1);
}

/// Where the next object, array or string that starts with "h" opens, or `end` if none does before it.
std::size_t next_url_or_bracket(std::string_view json, std::size_t at, std::size_t end) {
  using Bytes = char __attribute__((vector_size(16)));
  for (; at < end && at + sizeof(Bytes) < json.size(); at += sizeof(Bytes)) {
    Bytes here{};
    Bytes next{};
    std::memcpy(&here, &json[at], sizeof(Bytes));
    std::memcpy(&next, &json[at + 1], sizeof(Bytes));
    const auto hits = (here == '{') | (here == '[') | ((here == '"') & (next == 'h'));
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(hits);
    if ((low | high) == 0) continue;
    if constexpr (std::endian::native == std::endian::little)
      at += static_cast<std::size_t>(low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
    break;
  }
  while (at < end && json[at] != '{' && json[at] != '[' && !json.substr(at).starts_with("\"h")) ++at;
  return std::min(at, end);
}

}  // namespace

std::size_t UrlRewriter::base_length(std::string_view url) const {
  if (is_under(url, upstream_->api)) return upstream_->api.size();
  return is_under(url, upstream_->uploads) ? upstream_->uploads.size() : 0;
}

Headers UrlRewriter::headers(const Headers& given) const {
  Headers rewritten;
  std::string& out = rewritten.trusted_text();
  out.reserve(given.text().size() + 128);
  const auto append_url = [&](std::string_view url) {
    const std::size_t length = base_length(url);
    out.append(length > 0 ? front_ : "").append(url.substr(length));
  };
  given.for_each([&](std::string_view name, std::string_view value) {
    out.append(name).append(": ");
    if (equals_ignoring_case(name, "location") || equals_ignoring_case(name, "content-location")) {
      append_url(value);
    } else if (equals_ignoring_case(name, "link")) {
      while (!value.empty()) {
        const std::size_t end = std::min(value.find('<'), value.size() - 1) + 1;
        append_url(value.substr(0, end));
        value.remove_prefix(end);
      }
    } else {
      out += value;
    }
    out += "\r\n";
  });
  return rewritten;
}

/// Returns the place after the user's object, or the end of `json` if the object goes on.
std::size_t UrlRewriter::skip_users_data(std::string_view json, std::size_t at) {
  for (; at < json.size() && users_depth_ > 0; ++at) {
    const char c = json[at];
    if (std::exchange(after_backslash_, false)) continue;
    after_backslash_ = c == '\\';
    in_text_ ^= c == '"';
    if (!in_text_) users_depth_ += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
  }
  return at;
}

void UrlRewriter::feed(std::string_view part, bool is_last, std::string& out) {
  const std::string_view json = carried_.empty() ? part : std::string_view{carried_ += part};
  // The start of a URL is judged only when all of it is at hand.
  const std::size_t ahead = is_last ? 0 : std::max(upstream_->api.size(), upstream_->uploads.size()) + 2;
  const std::size_t end = json.size() - std::min(json.size(), ahead);
  std::size_t copied = passed_on_;
  std::size_t at = skip_users_data(json, passed_on_);
  while (at < end && (at = next_url_or_bracket(json, at, end)) < end) {
    const std::size_t value = at++;
    if (json[value] != '"') {
      users_depth_ = holds_users_data(key_before(json, value)) ? 1 : 0;
      at = skip_users_data(json, at);
    } else if (const std::size_t length = base_length(json.substr(at));
               length > 0 && holds_api_url(key_before(json, value))) {
      out.append(json.substr(copied, at - copied)).append(front_);
      copied = at += length;
    }
  }
  out.append(json.substr(copied, at - copied));
  passed_on_ = std::min(at, kLookBack);
  if (!is_last) carried_ = std::string{json.substr(at - passed_on_)};
}

}  // namespace cao::proxy

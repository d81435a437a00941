#pragma once

#include <string>

#include "cao/proxy/settings.hpp"

namespace cao::proxy {

/// Makes the API's URLs in one reply lead back to the proxy, so that a client which follows them stays behind
/// it.
class UrlRewriter {
 public:
  /// `upstream` must outlive it.
  UrlRewriter(const Upstream& upstream, std::string front) : upstream_{&upstream}, front_{std::move(front)} {}

  /// With `link` and `location` rewritten.
  [[nodiscard]] Headers headers(const Headers& given) const;

  /// Appends the next part of a JSON body. Only GitHub's URL fields change, and nothing that users wrote.
  void feed(std::string_view part, bool is_last, std::string& out);

 private:
  [[nodiscard]] std::size_t base_length(std::string_view url) const;
  std::size_t skip_users_data(std::string_view json, std::size_t at);

  const Upstream* upstream_;
  std::string front_;
  std::string carried_;           // The end of the last part, where a key or a URL may have begun.
  std::size_t passed_on_ = 0;     // How much of `carried_` has been written out already.
  std::int64_t users_depth_ = 0;  // How deep it is inside an object of a user's own making.
  bool in_text_ = false;
  bool after_backslash_ = false;
};

}  // namespace cao::proxy

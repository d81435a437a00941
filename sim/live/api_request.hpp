#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/http.hpp"

namespace cao::live {

/// A call in the words of `gh api`.
struct ApiCall {
  std::string path;
  std::optional<Method> method;           ///< By default GET, or POST if there are fields or input.
  std::vector<std::string> raw_fields;    ///< "key=text"; a key may be "a[b]" or "a[]".
  std::vector<std::string> typed_fields;  ///< The value may be true, false, null, an integer or @FILE.
  std::vector<std::string> headers;       ///< "Name: value"
  std::optional<std::string> input;       ///< The file that holds the body. Fields then go in the query.
  bool paginate = false;
  std::string repository;  ///< "owner/name", for {owner} and {repo}.
};

/// Throws InputError.
Request build_request(const ApiCall& call);

/// Makes a GraphQL request ask for the page after `reply`, or returns false if that was the last.
bool advance_cursor(Request& request, const Response& reply);

}  // namespace cao::live

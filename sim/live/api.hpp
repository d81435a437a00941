#pragma once

#include "live/session.hpp"

namespace cao::live {

struct ApiOutput {
  bool paginate = false;
  bool include_headers = false;
};

/// Sends the request and prints its reply on `out`, failed or not. Returns whether it succeeded, and if not
/// says why on `log`.
bool call_api(Request request, ApiOutput output, SessionOptions options, std::ostream& out,
              std::ostream& log);

}  // namespace cao::live

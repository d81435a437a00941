#pragma once

#include "cli/command.hpp"
#include "live/files.hpp"
#include "live/session.hpp"

// The flags and environment of the commands that call GitHub.
namespace cao::cli {

/// `own`, and then those.
std::vector<Flag> with_live_flags(std::vector<Flag> own);

/// Call Arguments::check() afterwards.
live::SessionOptions read_live_flags(Arguments& arguments);

}  // namespace cao::cli

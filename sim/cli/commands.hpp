#pragma once

#include "cli/command.hpp"

// Each is defined in the file of its name.
namespace cao::cli {

/// In the order that help lists them.
inline std::vector<Command> all_commands() {
  std::vector<Command> commands;
  return commands;
}

}  // namespace cao::cli

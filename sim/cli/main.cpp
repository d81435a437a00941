#include <unistd.h>

#include <iostream>

#include "cli/program.hpp"

int main(int argc, char** argv) {
  const cao::cli::Console console{std::cout, std::cerr, ::isatty(STDERR_FILENO) == 1};
  return static_cast<int>(cao::cli::run_program({argv + 1, argv + argc}, console));
}

# shellcheck shell=bash
# Format all C++ in place
need clang-format-19
sources '*.cpp' '*.hpp' | xargs clang-format-19 -i

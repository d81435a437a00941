# shellcheck shell=bash
# Check format, clang-tidy and shellcheck; an argument narrows clang-tidy to matching folders
need clang-format-19 clang-tidy-19 shellcheck
sources '*.cpp' '*.hpp' | xargs clang-format-19 --dry-run --Werror
sources dev .ci/run '*.sh' | xargs shellcheck --external-sources
configure_clang
sed -n 's/^ *"file": "\([^"]*\)".*/\1/p' build/clang/compile_commands.json | grep -E "${1:-.}" |
  xargs -P "$(nproc)" -n 1 clang-tidy-19 -p build/clang --quiet --extra-arg=-fno-caret-diagnostics

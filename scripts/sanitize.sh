# shellcheck shell=bash
# Run the tests built by clang with ASan and UBSan; arguments go to ctest
configure_clang
compile build/clang
run_tests build/clang "$@"

# shellcheck shell=bash
# Build and run the tests; arguments go to ctest
configure_tests
compile build
run_tests build "$@"

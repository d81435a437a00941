# shellcheck shell=bash
# Follow the advice for CASES (200) new scenarios on fresh seeds, and try the gate on a third of them
configure_tests
compile build property_test
cases=${1:-200}
export CAO_FIRST_CASE=${2:-$RANDOM}
# An answer is timed on one core, so the gate has the other. Each of its cases takes five answers.
CAO_CASES=$(((cases + 2) / 3)) build/property_tests/property_test --gtest_filter='GateSignal.*' &
gate=$!
status=0
CAO_CASES=$cases build/property_tests/property_test --gtest_filter='Advice.*' || status=$?
wait "$gate"
((status == 0))

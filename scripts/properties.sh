# shellcheck shell=bash
# Check the properties on many more cases than CI does, from a new seed; an argument sets how many
configure_tests
compile build property_test
RC_PARAMS="seed=$RANDOM max_success=${1:-5000}" build/property_tests/property_test \
  --gtest_filter='-Advice.*:GateSignal.*:FaultSchedules.*:Contest.*:Tournament.*' # These draw their own cases.

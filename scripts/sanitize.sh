# shellcheck shell=bash
# Run the tests built by clang with ASan and UBSan; "long" runs the long searches instead, and other arguments go to ctest
configure_clang
compile build/clang
# Each repeats thousands of times what quicker tests do, which takes minutes under the sanitizers.
long='^(Advice|GateSignal|Contest|Tournament)\.|ARareMeeting|ATimeoutIsNamed|EveryShippedScenario|EveryPublicIncident'
long+='|FollowsARenamed|PutsAComparisonsRows|NameWhatTheSimulationSaw|ExamplesDoWhatTheySay'
if [[ ${1:-} == long ]]; then
  run_tests build/clang --tests-regex "$long" --timeout 1800 "${@:2}"
else
  run_tests build/clang --exclude-regex "$long" "$@"
fi

# shellcheck shell=bash
# Fail if a benchmark has slowed against the reference loop; --update rewrites the baseline
configure_tests
compile build cao-bench cao-speed-gate
# A million sleepers measure the machine's caches, which the reference loop cannot stand for.
build/bench/cao-bench --benchmark_filter=-hold/1000000 --benchmark_min_time=0.1 --benchmark_repetitions=5 \
  --benchmark_enable_random_interleaving --benchmark_out=build/bench/gate.json >/dev/null 2>build/bench/gate.log ||
  { cat build/bench/gate.log >&2 && exit 1; }
build/bench/cao-speed-gate build/bench/gate.json bench/gate/baseline.yaml "$@"

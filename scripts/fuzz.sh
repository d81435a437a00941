# shellcheck shell=bash
# Fuzz each parser for SECONDS (10) under ASan and UBSan; further arguments name targets
seconds=${1:-10}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || {
  echo "usage: ./dev fuzz [SECONDS [TARGET...]]" >&2
  exit 2
}
targets=("${@:2}")
((${#targets[@]})) || targets=(fuzz/seeds/*)

configure_clang build/fuzz address,undefined,float-cast-overflow,fuzzer-no-link
compile build/fuzz cao-fuzz

failed=0
for target in "${targets[@]##*/}"; do
  mkdir -p "build/fuzz/corpus/$target"
  log=build/fuzz/$target.log
  if CAO_FUZZ_TARGET=$target build/fuzz/fuzz/cao-fuzz -max_total_time="$seconds" -timeout=10 -rss_limit_mb=1024 \
    -dict=fuzz/words.dict -artifact_prefix="build/fuzz/$target-" \
    "build/fuzz/corpus/$target" "fuzz/seeds/$target" >"$log" 2>&1; then
    echo "$target: $(tail -n 1 "$log")"
  else
    echo "$target: FAILED; $log has the report and names the input"
    failed=1
  fi
done
exit "$failed"

# shellcheck shell=bash
# Run the slow checks that CI leaves out, and keep their output in build/full
logs=build/full
rm -rf $logs && mkdir -p $logs

# in_turn CHECK...: runs each, whether or not the last one passed.
in_turn() {
  local check words began verdict
  for check in "$@"; do
    read -ra words <<<"$check"
    began=$SECONDS verdict=passed
    ./dev "${words[@]}" >"$logs/${words[0]}.log" 2>&1 || { verdict=FAILED && echo "$logs/${words[0]}.log" >>$logs/failed; }
    echo "./dev $check $verdict in $((SECONDS - began)) s" >&2
  done
}

# Most checks use one core. The first of these rows shares build/, and each of the second has a build of its own.
trap 'trap - TERM && kill 0' INT TERM
in_turn "interop all" browser "routes --check" "programs --full" advice exactly-once properties &
in_turn planted fuzz package "sanitize long" &
wait
# These compare times, so nothing runs beside them.
in_turn speed-gate bench-proxy

if [[ -f $logs/failed ]]; then
  xargs tail --verbose --lines=30 <$logs/failed >&2
  exit 1
fi

# shellcheck shell=bash
# Run the slow checks that CI leaves out
failed=()
for check in planted "interop all" browser "routes --check" advice "programs --full" properties exactly-once fuzz \
  package "sanitize long" speed-gate bench-proxy; do
  echo "== ./dev $check" >&2
  read -ra words <<<"$check"
  began=$SECONDS
  ./dev "${words[@]}" || failed+=("$check")
  echo "== ./dev $check took $((SECONDS - began)) s" >&2
done
if ((${#failed[@]})); then
  echo "Failed: ${failed[*]}" >&2
  exit 1
fi

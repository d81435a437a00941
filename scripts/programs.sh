# shellcheck shell=bash
# Run real bots in virtual time, as root and not; with --full, the slow ones too; or only the TESTS named
# shellcheck source=scripts/lib/bots.sh
source scripts/lib/bots.sh
build_program
tests=(bots_test proxy_test)
[[ ${1:-} != --full ]] || { export FULL=1 && tests+=(presets_test) && shift; }

if ! without_network true; then
  status=0
  refusal=$(build/cao-sim run --no-capacity -- true 2>&1) || status=$?
  [[ $status == 0 || ($status == 4 && $refusal =~ sudo\ sysctl|--security-opt|only\ on\ Linux) ]] ||
    { echo "Expected a refusal with its mend, but got: $refusal" >&2 && exit 1; }
  echo "SKIPPED the real bots: this host forbids namespaces." >&2
  [[ -z ${FULL:-} ]]
  exit
fi
prepare_bots

# The other user may have no way into this folder, so the tests see it at a place of their own.
view=$(mktemp -d)
trap 'rmdir "$view"' EXIT
chmod 755 "$view"

# bots_as PREFIX TEST...: runs the tests under a command that changes the user.
bots_as() {
  local prefix=$1
  shift
  # shellcheck disable=SC2016
  CAO_SIM=$view/build/cao-sim PYTHONPATH=$view/tests/programs PYTHONDONTWRITEBYTECODE=1 without_network \
    sh -c 'mount --bind . "$0" && cd "$0/build/bots" && exec '"$prefix"' /usr/bin/python3 -m unittest "$@"' \
    "$view" "$@"
}

if (($#)); then
  bots_as "" "$@"
  exit
fi
# A real run takes one core, so the tournament has the other.
[[ -z ${FULL:-} ]] || bots_as "" tournament_test &
tournament=$!
status=0
bots_as "" "${tests[@]}" || status=$?
wait "$tournament"
((status == 0))
unset FULL
nobody="setpriv --reuid=65534 --regid=65534 --clear-groups"
# shellcheck disable=SC2086
without_network $nobody true 2>/dev/null || nobody="unshare --map-user=65534 --map-group=65534"
bots_as "$nobody env HOME=/" bots_test

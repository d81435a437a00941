# shellcheck shell=bash
# Check that g++ release on 2 threads and clang debug on 1 give the same bytes, digests included
build_program
configure_clang
compile build/clang cao-sim
policies=$(basename --suffix=.yaml profiles/policies/*.yaml | paste -sd,)
same() {
  local release debug flags=("$@" --no-capacity --seeds 2 --format json)
  # Exit 1 is only a verdict; a missing digest is not.
  release=$(build/cao-sim "${flags[@]}" --threads 2) || true
  debug=$(build/clang/cao-sim "${flags[@]}" --threads 1) || true
  [[ $release == *'"digest"'* && $release == "$debug" ]] && return
  echo "The two builds differ on: $*" >&2
  exit 1
}
for file in scenarios/*.* cases/fleets/*.yaml; do same run "$file"; done
for file in cases/tournament/*.yaml; do same compare "$file" --policy "$policies"; done
echo "Both builds give the same bytes."

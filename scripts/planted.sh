# shellcheck shell=bash
# Show that the tests catch each planted bug; an argument narrows them to matching names
tree=build/planted
suites=(property_tests/property_test sim/cao/{routes/routes,admission/admission,client/client,proxy/proxy}_test
  sim/model/{github/github,world/world,rest/rest,graph/graph,fleet/fleet,study/study}_test
  sim/model/{bounds/bounds,sandbox/sandbox,programs/programs,twin/twin}_test
  sim/app/{actions/actions,logs/logs,explain/explain}_test)

names=() files=() olds=() news=()
while IFS= read -r name && IFS= read -r file && IFS= read -r old && IFS= read -r new; do
  [[ $name =~ ${1:-.} ]] || continue
  names+=("$name") files+=("$file") olds+=("${old#- }") news+=("${new#+ }")
done < <(grep -vE '^(#|$)' property_tests/planted_bugs.txt)
((${#names[@]})) || { echo "No planted bug matches \"${1:-}\"." >&2 && exit 2; }

stale=0
for i in "${!names[@]}"; do
  [[ $(grep -cF -- "${olds[i]}" "${files[i]}") == 1 ]] && continue
  echo "No longer applies: ${names[i]}. Mend it in property_tests/planted_bugs.txt." >&2
  stale=1
done
((stale == 0)) || exit 1

# Only what differs is copied, so a second run rebuilds little, and an interrupted one leaves no bug behind.
mkdir -p $tree
comm -13 <(sources | sort) <(cd $tree && find . -path ./build -prune -o -type f -printf '%P\n' | sort) |
  (cd $tree && xargs -r -d '\n' rm --)
sources | while read -r file; do cmp -s "$file" "$tree/$file" || cp --parents "$file" $tree; done
project=$PWD
cd $tree || exit
# A bug may leave something unused.
CAO_STRICT=OFF configure_tests

# first_failure SUITE...: prints the first test that fails, if one does. A build error, a hang or a crash is no catch.
first_failure() {
  local suite
  for suite in "$@"; do
    compile build "${suite##*/}" 2>build/planted.log || { cat build/planted.log >&2 && return 1; }
    RC_PARAMS="seed=1 max_success=400 noshrink=1" timeout 300 "build/$suite" --gtest_fail_fast \
      >build/planted.log 2>&1 && continue
    grep -m1 -oP '^\[  FAILED  \] \K\S+' build/planted.log && return
    echo "$suite hung or crashed; see $tree/build/planted.log" >&2
    return 1
  done
}

# suites_for FILE: all of them, with that of its folder first, which is the quickest to build and to fail.
suites_for() {
  local folder
  folder=$(cut -d/ -f1-3 <<<"$1")
  printf '%s\n' "${suites[@]}" | grep "^$folder/" || true
  printf '%s\n' "${suites[@]}" | grep -v "^$folder/"
}

failure=$(first_failure "${suites[@]}")
[[ -z $failure ]] || { echo "$failure fails with no bug planted." >&2 && exit 1; }

survivors=0
for i in "${!names[@]}"; do
  code=$(<"${files[i]}")
  printf '%s\n' "${code/"${olds[i]}"/"${news[i]}"}" >"${files[i]}"
  mapfile -t in_order < <(suites_for "${files[i]}")
  failure=$(first_failure "${in_order[@]}")
  cp "$project/${files[i]}" "${files[i]}"
  printf '%-50s %s\n' "${names[i]}" "${failure:-SURVIVED}"
  [[ -n $failure ]] || survivors=$((survivors + 1))
done
echo "$((${#names[@]} - survivors)) of ${#names[@]} caught."
((survivors == 0))

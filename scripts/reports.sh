# shellcheck shell=bash
# Rewrite reports/ from the shipped scenarios; --check only verifies that it is current
if [[ $* && $* != --check ]]; then
  echo "usage: ./dev reports [--check]" >&2
  exit 2
fi
build_program
fresh=build/fresh-reports
rm -rf "$fresh"
build/cao-sim gate scenarios/*.* --baseline "$fresh/baseline.json" --update >/dev/null
for scenario in scenarios/*.*; do
  # Exit 1 is a verdict, which the report gives.
  build/cao-sim run "$scenario" --format markdown >"$fresh/$(basename "${scenario%.*}").md" || (($? == 1))
done

if [[ $* != --check ]]; then
  rm -rf reports
  mv "$fresh" reports
elif ! diff -ru reports "$fresh"; then
  echo "reports/ is out of date; run ./dev reports and commit the result" >&2
  exit 1
fi

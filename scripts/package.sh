# shellcheck shell=bash
# Build the last commit from a git URL, leave its .deb in build/, and try both installs with the checkout gone
# shellcheck disable=SC2154 # common.sh sets it
need "${build_packages[@]}" git dpkg-dev file
if dpkg-query -W cao-sim >/dev/null 2>&1; then
  echo "The cao-sim package is installed, and this check would replace it. Remove it first." >&2
  exit 2
fi
as_root=()
((EUID == 0)) || as_root=(sudo)
scratch=$(mktemp -d)
trap '"${as_root[@]}" dpkg --purge cao-sim >/dev/null 2>&1; rm -rf "$scratch"' EXIT

git clone --quiet "file://$PWD" "$scratch/checkout"
(
  cd "$scratch/checkout" || exit
  export CCACHE_BASEDIR=$PWD
  configure build -DCAO_STRICT="${CAO_STRICT:-OFF}" -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)"
  compile build
  cmake --install build --prefix "$scratch/prefix" >/dev/null
  cpack --config build/CPackConfig.cmake -B "$scratch" >/dev/null
)
rm -rf "$scratch/checkout"
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "$scratch"/cao-sim_*.deb >/dev/null
dpkg-query -W -f='${Package} ${Version} depends on ${Depends}\n' cao-sim

for prefix in /usr "$scratch/prefix"; do
  (
    cd "$(mktemp -d -p "$scratch")" || exit
    "$prefix/bin/cao-sim" --version
    "$prefix/bin/cao-sim" run "$prefix/share/cao-sim/scenarios/burst.yaml" --out report | grep 'As the file expects'
    test -s report/report.html
    test -s "$prefix/share/cao-sim/schema/scenario.schema.json"
  )
done
mkdir -p build
cp "$scratch"/cao-sim_*.deb build/
ls build/cao-sim_*.deb

# shellcheck shell=bash
# What the commands of ./dev share: Debian packages and the build folders.

build_packages=(g++ cmake ninja-build libboost-dev libcctz-dev libcli11-dev libcurl4-openssl-dev libeigen3-dev libfmt-dev
  libjq-dev libpq-dev libsimdjson-dev libsqlite3-dev libssl-dev libtbb-dev libyaml-cpp-dev nlohmann-json3-dev tzdata
  zlib1g-dev)
test_packages=(libbenchmark-dev libgmock-dev libgtest-dev librapidcheck-dev parallel pgbouncer postgresql
  python3-jsonschema python3-yaml)
clang_packages=(clang-19 libclang-rt-19-dev)

# need PACKAGE...: installs the missing ones on Debian, and lists them all elsewhere.
need() {
  if [[ ! -f /etc/debian_version ]]; then
    echo "This is not Debian. Have your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  # apt fails rather than wait for another command that is installing.
  as_root=(flock /etc/debian_version "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# from_conda_forge NAME PACKAGE...: installs them in build/NAME, for what Debian lacks, and puts that first on the PATH.
from_conda_forge() {
  local prefix=$PWD/build/$1
  shift
  if [[ ! -d $prefix/conda-meta ]]; then
    command -v micromamba >/dev/null || { echo "This needs micromamba, to install from conda-forge: $*" >&2 && exit 2; }
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  fi
  PATH=$prefix/bin:$PATH
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 generator=()
  shift
  [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S . -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >/dev/null
}

# compile FOLDER [TARGET...]
compile() {
  local folder=$1
  shift
  cmake --build "$folder" --parallel "$(nproc)" --target "${@:-all}" >&2
}

# Leaves an optimised build/cao-sim.
build_program() {
  need "${build_packages[@]}"
  configure build
  compile build cao-sim
}

# Configures build/ with tests and benchmarks.
configure_tests() {
  need "${build_packages[@]}" "${test_packages[@]}"
  configure build -DCAO_TESTS=ON -DCAO_BENCHMARKS=ON -DCAO_STRICT="${CAO_STRICT:-OFF}"
}

# configure_clang [FOLDER [SANITIZERS]]
# Configures build/clang, the second toolchain, with sanitizers. Each folder is one unity file there,
# which makes both that build and clang-tidy several times quicker.
configure_clang() {
  need "${build_packages[@]}" "${test_packages[@]}" "${clang_packages[@]}"
  configure "${1:-build/clang}" -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O1 \
    -DCMAKE_CXX_FLAGS="-fsanitize=${2:-address,undefined} -fno-sanitize-recover=all -gline-tables-only" \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCAO_TESTS=ON -DCAO_BENCHMARKS=ON -DCAO_STRICT=ON
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
  local folder=$1
  shift
  ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error --timeout 600 "$@"
}

# sources PATTERN...: the project's files that match, committed or not.
sources() {
  local file
  git ls-files --cached --others --exclude-standard -- "$@" | while read -r file; do
    [[ ! -f $file ]] || echo "$file"
  done
}

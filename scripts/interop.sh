# shellcheck shell=bash
# Run the real gh and Octokit against `cao-sim serve`, on loopback
need gh openssl
command -v npm >/dev/null || need nodejs npm
build_program
npm ci --prefix tests/interop --ignore-scripts --no-audit --no-fund --loglevel=error
CAO_SIM=$PWD/build/cao-sim node --test tests/interop/clients.test.js

# shellcheck shell=bash
# Load the HTML reports in headless Chromium: no console error, no request, no overflow on a phone
need chromium
command -v npm >/dev/null || need nodejs npm
build_program
npm ci --prefix tests/browser --ignore-scripts --no-audit --no-fund --loglevel=error
CAO_SIM=$PWD/build/cao-sim CHROMIUM=${CHROMIUM:-$(command -v chromium)} node --test tests/browser/reports.test.js

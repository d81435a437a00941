# Copy to .github/workflows/. It fails a pull request that lowers the capacity of a scenario in capacity/.
# Write the baseline once, and again whenever a change is meant:
#   cao-sim gate capacity/*.yaml --baseline capacity/baseline.json --update
name: Capacity
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    container: debian:12 # the system that the package was built on
    timeout-minutes: 15
    defaults:
      run:
        shell: bash # adds pipefail, so that tee cannot hide a failure
    steps:
      - uses: actions/checkout@v4
      - name: Install cao-sim
        env:
          PACKAGE_URL: ${{ vars.CAO_SIM_DEB_URL }} # where you keep the .deb
        run: |
          apt-get update -qq && apt-get install -y -qq curl
          curl --fail --location --output /tmp/cao-sim.deb "$PACKAGE_URL"
          apt-get install -y -qq /tmp/cao-sim.deb
      - name: Gate
        run: cao-sim gate capacity/*.yaml --baseline capacity/baseline.json --format markdown | tee -a "$GITHUB_STEP_SUMMARY"

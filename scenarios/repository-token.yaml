# Runs of 8 writes on a repository's GITHUB_TOKEN, which has 1,000 requests an hour: 1,000 / 8 gives 125.
# The writes here create no content. If they did, the content limit would stop the fleet at 62.
name: Repository token
params: {runs: 120}
scale: runs
identities:
  repository: {kind: actions}
fleets:
  workflows:
    jobs: $runs
    start: {spread: 55m}
    steps:
      - write: 8
expect:
  requests.refused: 0
  capacity.modeled: 125
  capacity.simulated: 125
  capacity.bottleneck: core

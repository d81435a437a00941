# Issues of 10 reads and 14 writes against a user's 5,000 requests an hour: 5,000 / 24 gives 208.
# The writes here create no content. If they did, the content limit would stop the fleet at 35.
name: Primary budget
params: {issues: 200}
scale: issues
fleets:
  agents:
    jobs: $issues
    start: {spread: 55m}
    steps:
      - read: 10
      - write: 14
expect:
  requests.refused: 0
  capacity.modeled: 208
  capacity.simulated: 208
  capacity.bottleneck: core

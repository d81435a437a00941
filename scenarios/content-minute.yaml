# Issues whose 14 comments all land inside one minute, against 80 pieces of content a minute: 80 / 14 gives 5.
name: Issues in a minute
params: {issues: 5}
scale: issues
fleets:
  agents:
    policy: paced
    jobs: $issues
    steps:
      - comment: 14
expect:
  requests.refused: 0
  capacity.guaranteed: 5
  capacity.modeled: 5
  capacity.simulated: 5
  capacity.bottleneck: content_minute

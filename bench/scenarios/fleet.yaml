# Twice the comments that the hourly limit allows, so about four requests in five are refused.
# peers/simpy_twin.py models the same fleet.
name: Fleet workload
params: {runners: 500, rounds: 1000, policy: paced, step: {comment: 1}}
seeds: 1
github: {profile: documented, latency: 200ms}
fleets:
  runners:
    policy: $policy
    jobs: $runners
    timeout: 3650d
    on_failure: continue
    steps:
      - repeat: $rounds
        steps:
          - work: 0s..1h
          - $step

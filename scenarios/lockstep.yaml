# Two fleets of 460 jobs start in the same instant, each on its own account, and 100 requests fit in flight.
# Without jitter the rest all come back together a minute later, and again, until they run out of attempts.
name: Lockstep
github: {latency: 300ms}
identities:
  first: {kind: user}
  second: {kind: user}
fleets:
  lockstep:
    identity: first
    policy: {extends: paced, backoff: {jitter: 0s}}
    jobs: 460
    steps: &steps
      - read: 1
      - work: 20s
  jittered:
    identity: second
    policy: {extends: paced, backoff: {jitter: 30s}}
    jobs: 460
    steps: *steps
expect:
  fleets.lockstep.requests.refused: 840
  fleets.lockstep.jobs.failed: 60
  fleets.jittered.requests.refused: 360
  fleets.jittered.jobs.failed: 0

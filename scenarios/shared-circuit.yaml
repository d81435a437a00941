# Review workers, replicas times concurrency, share one App installation, and GitHub refuses them for half an
# hour. A job's breaker opens only after three calls have used up their retries. With the shared circuit, jobs
# that start in the next minute start with theirs open, and skip their optional searches. To see both:
#   cao-sim compare scenarios/shared-circuit.yaml --vary shared=false,true
name: Shared circuit
params: {replicas: 4, concurrency: 8, shared: true}
duration: 1h
github:
  faults:
    - {match: search, respond: secondary, retry_after: 20s, during: 10m..40m}
identities:
  app: {kind: installation}
fleets:
  reviews:
    policy: {extends: octokit-circuit, shared: $shared}
    replicas: $replicas
    concurrency: $concurrency
    start: {rate: 150/h}
    on_failure: continue
    steps:
      - list_pull_files: 1
        files: 5..120
      - search: 5
        essential: false
      - work: 1m..3m
      - comment: 2
expect:
  requests.skipped: ">= 1"
  writes.lost: 0
  writes.undelivered: 0

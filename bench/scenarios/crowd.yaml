# Every job is alive at once, and all of them have a request in flight at the start and again an hour later.
name: Crowd
params: {jobs: 1000000, policy: paced}
seeds: 1
github:
  profile: documented
  limits: {concurrency: $jobs, rest_points: 100000000, cpu: 100000000, core: 100000000}
fleets:
  crowd:
    policy: $policy
    jobs: $jobs
    timeout: 62m
    steps:
      - read: 1
      - work: 1h
      - comment: 1

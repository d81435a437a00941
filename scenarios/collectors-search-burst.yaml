# Eight collectors run at a time, and each makes its six searches in its first minute. Over the hour that is far
# below the search limit, which is all that the formula sees.
schemaVersion: 1
name: Parallel collectors that search first
repositories: 40
quotas:
  core: {limit: 5000, reserve: 1000}
  search: {limit: 30, windowHours: 0.016666666666666666}
operations:
  - {id: discovery, pool: search, burstHours: 0.016666666666666666, scale: {perRepository: 6}}
  - {id: timelines, pool: core, scale: {perRepository: 60}}
runner: {minutesPerInstance: 10, parallelism: 8}
expect:
  first_refusal.limit: search
  capacity.modeled: 48
  capacity.simulated: 5
  capacity.disagreements[0].cause: aligned-burst

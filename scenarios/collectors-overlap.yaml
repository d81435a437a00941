# Ten-minute collectors start every hour, and each cycle has six hours on one runner. The formula gives a cycle
# all six hours, but six cycles are under way at any time and share them.
schemaVersion: 1
name: Hourly collectors with a six-hour window
repositories: 20
collectionWindowHours: 6
quotas:
  core: {limit: 5000, reserve: 1000}
operations:
  - {id: issues, pool: core, cadenceHours: 1, scale: {perRepository: 40}}
runner: {minutesPerInstance: 10}
expect:
  jobs.late: ">= 1"
  capacity.modeled: 36
  capacity.simulated: 6
  capacity.disagreements[0].cause: cycle-overlap

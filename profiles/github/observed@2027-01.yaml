# The documented limits, and the lower ones that users have measured.
version: 1
extends: documented@2027-01
limits:
  issues_minute: &issues
    limit: 20/m
    source: one user's measurement in cli/cli#4801, made in 2023
    as_of: 2027-01
  issues_hour: {<<: *issues, limit: 150/h}
  code_search:
    limit: 9/m
    advertised: 10
    source: cli/cli#10426, where the tenth page is refused
    as_of: 2027-01

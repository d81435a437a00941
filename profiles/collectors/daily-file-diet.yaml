# The Daily File Diet collector. Each key under `inputs` and `scenarios` is also a flag of `cao-sim api-cost`.
version: 1

# What the collector's code fixes.
shape:
  cadence-hours: 24
  alias-and-history-reads: 3 # two repository aliases and the workflow's source history
  search-terms: 6
  issues-per-graphql-batch: 10
  reads-per-new-issue: 2 # the producing run and its artifacts
  reads-per-new-receipt: 2 # metadata and archive

inputs:
  snapshot-reads: 1
  graphql-points-per-request: 1
  wall-minutes: 10
  parallelism: 1
  collector-grant: 700
  git-fetches: 1
  core-limit: 5000
  core-reserve: 2000
  search-limit: 30
  search-reserve: 0
  search-window-minutes: 1
  graphql-limit: 5000
  graphql-reserve: 500

scenarios:
  # An ordinary day. tracked-issues is absent on purpose: only evidence may supply it.
  retained:
    new-issues: 0
    mutable-pulls: 0
    new-receipts: 0
    search-pages-per-term: 1
    timeline-pages-per-issue: 1
    pull-file-pages: 1
  # Every ceiling of the collector at once.
  hard-bound:
    tracked-issues: 200
    new-issues: 200
    mutable-pulls: 100
    new-receipts: 200
    search-pages-per-term: 10
    timeline-pages-per-issue: 10
    pull-file-pages: 10

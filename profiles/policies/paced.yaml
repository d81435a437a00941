# A careful hand-written client: it spaces writes and obeys the headers, but budgets nothing and gives up.
version: 1
gap: {write: 1s}
attempts: 4
backoff: {base: 2s, cap: 60s, jitter: 1s}
hold_below: {core: 100, graphql: 100, others: 1}

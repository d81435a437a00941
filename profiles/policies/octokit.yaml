# Octokit with retry inside throttling, and hooks that allow 2 primary and 3 secondary retries.
version: 1
imitates: "@octokit/plugin-throttling 11.0.5 with plugin-retry 8.1.1"
# Its gates count whole milliseconds, so twenty gaps of 3 s fall just short of a minute.
gap: {write: 1s, content: 3s, search: 2s, measured: gate, early: 1ms, graphql_is_write: true}
max_in_flight: 10
retries_need_slot: false
attempts: unlimited
backoff: {base: 1s, growth: quadratic, jitter: 0s, inner_follows_outer: true}
retry:
  - {when: server_error, wait: backoff, retries: 3, inner: true}
  - {except_status: [200, 400, 401, 403, 404, 410, 422, 451], wait: backoff, retries: 3, inner: true}
  - {status: [403, 429], when: secondary_text, wait: retry_after, retries: 3}
  - {status: [403, 429], when: remaining_zero, wait: reset, retries: 2}
  - {when: rate_limited_type, wait: reset, retries: 2}

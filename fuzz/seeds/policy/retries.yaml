gap: {write: 1s, content: 3s, measured: gate}
max_in_flight: 10
attempts: 5
backoff: {base: 1s, growth: quadratic, jitter: 1s, cap: 60s}
retry:
  - {when: server_error, wait: backoff, retries: 3, inner: true}
  - {status: [403, 429], when: secondary_text, wait: retry_after}

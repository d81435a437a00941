# Octokit at its best: 429 is in `doNotRetry`, and the hooks never give up.
version: 1
extends: octokit
retry:
  - {when: server_error, wait: backoff, retries: 3, inner: true}
  - {except_status: [200, 400, 401, 403, 404, 410, 422, 429, 451], wait: backoff, retries: 3, inner: true}
  - {status: [403, 429], when: secondary_text, wait: retry_after}
  - {status: [403, 429], when: remaining_zero, wait: reset}
  - {when: rate_limited_type, wait: reset}

# PyGithub's defaults: ten retries of any kind, made below its pacing, and none for PATCH.
version: 1
imitates: PyGithub 2.10.0
gap: {any: 250ms, write: 1s, measured: end, graphql_is_write: true}
timeout: 15s
attempts: 11
backoff: {base: 0s, jitter: 0s}
retry:
  - {when: retry_after, except_status: [200, 400, 401, 404, 422], except_method: PATCH, wait: retry_after, inner: true}
  - {when: [server_error, no_reply], except_status: 200, except_method: PATCH, wait: backoff, inner: true}
  - {status: 403, when: primary_text, except_method: PATCH, wait: reset, inner: true}
  - {status: 403, when: [secondary_text, abuse_text], except_method: PATCH, wait: retry_after, inner: true}

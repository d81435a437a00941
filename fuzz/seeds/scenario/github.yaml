epoch: 2027-03-01
duration: 1h
github:
  limits: {content_minute: 2, scim: 10/m}
  latency: 1ms..2s
  block: 1m..2m
  block_extends: true
  faults: [{match: {verb: comment}, respond: hang, commit_after: 8s, probability: 20%, first: 2, during: 0s..9m}]
identities:
  bot: {kind: installation, copies: 2, used: {core: 4999}, background: {people: {content: 100/h}}}
store: {latency: 5ms, outages: [1s..9s]}
fleets:
  a: {policy: coordinated, start: {cron: "*/20 * * * *"}, timeout: 5m, replicas: 1, concurrency: 2, steps: [{comment: 3}]}
  b: {start: {rate: 3/h, at: 1s}, timeout: 1m, on_failure: continue, steps: [{write: 2, pool: scim}]}

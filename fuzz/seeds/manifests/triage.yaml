schemaVersion: 1
name: Triage
quotas: {core: {limit: 5000, reserve: 2000}}
costs: [{source: issues, pool: core, primitive: list@1, scope: open, requests: 10, cadenceHours: 2}]
====
version: 1
workflow: triage
repository: octo/app
requirements: [{source: issues, pool: core, primitive: list@1, scope: open, lifetime: 1h}]

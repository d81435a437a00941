schemaVersion: 1
name: Label sync
repositories: 400
workflowsPerRepository: 2
horizonHours: 24
quotas: {core: {limit: 5000, reserve: 1000, windowHours: 1}}
operations:
  - {id: labels, pool: core, scale: {fixed: 1, perRepository: 12, perWorkflow: 0.5}, cadenceHours: 6, burstHours: 1, cacheHitRate: 0.1, unitCost: 2}
detail: {a: [1, x]}

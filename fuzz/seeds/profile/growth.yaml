version: 1
limits: {concurrency: 100, cpu: 90/m, issues_minute: {limit: 2/m, advertised: 3}, scim: 5/h}
budgets:
  installation: {core: 5000, graphql: 5000, growth: {each: 50, beyond: 20, most: 12500}}

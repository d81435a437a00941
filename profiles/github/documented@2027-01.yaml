# The limits that GitHub documents. A released profile never changes: add a file with a later date instead.
version: 1
limits:
  concurrency: &secondary
    limit: 100
    source: docs.github.com, "Rate limits for the REST API", secondary rate limits
    as_of: 2027-01
  rest_points: {<<: *secondary, limit: 900/m}
  graphql_points: {<<: *secondary, limit: 2000/m}
  cpu: {<<: *secondary, limit: 90/m}
  graphql_cpu: {<<: *secondary, limit: 60/m}
  content_minute: {<<: *secondary, limit: 80/m}
  content_hour: {<<: *secondary, limit: 500/h}
  search: &search
    limit: 30/m
    source: docs.github.com, "REST API endpoints for search"
    as_of: 2027-01
  code_search: {<<: *search, limit: 10/m}

# Primary budgets by kind of identity.
budgets:
  user: &primary
    core: 5000
    graphql: 5000
    enterprise: {core: 15000, graphql: 10000}
    source: docs.github.com, "Rate limits for the REST API" and "Rate limits and query limits for the GraphQL API"
    as_of: 2027-01
  installation:
    <<: *primary
    growth: {each: 50, beyond: 20, most: 12500} # for each repository, and each member
  actions:
    <<: *primary
    core: 1000
    graphql: 1000
    enterprise: {core: 15000, graphql: 15000}
  anonymous:
    <<: *primary
    core: 60
    graphql: 0
    search: 10
    code_search: 0
    enterprise: {}

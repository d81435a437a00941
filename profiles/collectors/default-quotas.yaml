# The pools that `cao-sim fit` knows without being told: GitHub's documented limits for a user's token.
version: 1
limits:
  core: 5000/h
  search: 30/min
  graphql: 5000/h

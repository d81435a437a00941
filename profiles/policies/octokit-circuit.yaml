# Octokit with a breaker for each job, and a flag that tells jobs starting in the next minute.
version: 1
extends: octokit
breaker: {after: 3, shared_for: 60s}
shared: true

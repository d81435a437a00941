# One try and no pacing, as `gh api` or curl.
version: 1
attempts: 1

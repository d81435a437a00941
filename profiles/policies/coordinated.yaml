# `adaptive`, with one budget and one pause for the whole identity.
version: 1
extends: adaptive
shared: true
# One process probes for all, so probes can be frequent.
shared_pause: {base: 60s, grow_after: 1, growth: 2, cap: 4m, jitter: 10s}

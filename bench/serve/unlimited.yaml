# Every limit is still counted, but none is reached, so each reply is a success.
name: Unlimited
github:
  latency: 0s
  limits: {core: 1000000000, rest_points: 1000000000, cpu: 1000000000}

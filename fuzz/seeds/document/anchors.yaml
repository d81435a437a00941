a: &x {b: [1, "two", ~], c: 'it''s'}
d:
  <<: *x
  e: |
    text
  f:
    - !!str 010

params: {n: 3}
scale: n
fleets:
  a:
    jobs: $n
    policy: adaptive
    start: {every: 1h, spread: 1m, jitter: 5s, delay: 1s..2s}
    runners: 2
    admission: {grant: 70, reserve: 20}
    steps:
      - repeat: 2
        parallel: 2
        separate: true
        steps: [{read_thread: 1, comments: 3, tail: 2}, {comment: 1..2, over: 1s}, {work: 2s..9s}]
      - {list_pull_files: 1, files: 2, patch_bytes: 9}
      - {query: 1, points: 5, cpu: 1s, latency: 1s}
      - {read: 2, changes: 10%, routes: 2}
expect: {jobs.failed: ">= 1", finished_at: 1s..2h}
====
n=2
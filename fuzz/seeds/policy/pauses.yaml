extends: coordinated
timeout: 30s
deadline: 2h
budget: {content_minute: 2/m, requests: 100/s}
hold_below: {others: 1}
pause: {base: 60s, grow_after: 2, growth: 3, cap: 12m, jitter: 15%}
settle: 10s

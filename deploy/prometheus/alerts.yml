groups:
  - name: hap
    rules:
      - alert: HapCannotPlay
        expr: absent(hap_ready{service="gateway"} == 1)
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No gateway is ready. Its /readyz says what is missing.

      - alert: HapRedisUnreachable
        expr: hap_redis_connected == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.service }} at {{ $labels.instance }} cannot reach Redis."

      - alert: HapRedisRefusingWrites
        expr: max(hap_redis_refusing_writes) > 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Redis refuses writes, so play has stopped. The services' logs say why.

      - alert: HapRedisReplicasMissing
        expr: max(hap_redis_replicas_missing) > 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: Fewer replicas confirm writes than HAP_WAIT_REPLICAS, so play has stopped.

      - alert: HapRedisPrimaryDown
        expr: max(hap_redis_primaries_down) > 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A Redis primary is down, and its matches with it. `hap admin doctor` names it.

      - alert: HapRedisUnsafe
        expr: max by (setting) (hap_redis_unsafe) > 0
        for: 1m
        labels: { severity: ticket }
        annotations:
          summary: "Redis's {{ $labels.setting }} lets it lose matches. See `hap admin doctor`."

      - alert: HapCallsFailing
        expr: >
          sum(rate(hap_gateway_calls_total{code=~"unavailable|deadline_exceeded|internal|data_loss"}[5m]))
          / sum(rate(hap_gateway_calls_total[5m])) > 0.01
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Over 1% of calls fail through no fault of the caller.

      - alert: HapDeadlinesLate
        expr: histogram_quantile(0.99, sum by (le) (rate(hap_deadline_lateness_seconds_bucket[5m]))) > 2.5
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: Phases close late. See `hap admin overdue`.

      - alert: HapManyConflicts
        expr: sum(rate(hap_conflicts_total[5m])) > sum(rate(hap_commits_total[5m])) + 10
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Copies keep writing the same matches. Check that every service reaches all copies.

      - alert: HapMatchDamaged
        expr: sum(increase(hap_damaged_matches_total[15m])) > 0
        labels: { severity: ticket }
        annotations:
          summary: A match's log is damaged. See `hap admin damaged`.

      - alert: HapClockJumped
        expr: sum(increase(hap_clock_steps_total[15m])) > 0
        labels: { severity: ticket }
        annotations:
          summary: Redis's clock has jumped. Check how its machine keeps time.

      - alert: HapWebhooksGivenUp
        expr: sum by (reason) (increase(hap_webhooks_given_up_total[1h])) > 0
        labels: { severity: ticket }
        annotations:
          summary: "Webhooks were given up ({{ $labels.reason }}). `hap admin deliveries` lists them."

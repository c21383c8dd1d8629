# For `promtool test rules`: each alert is silent while all is well, and fires once it is not.
rule_files:
  - ../../../deploy/prometheus/alerts.yml

tests:
  - interval: 1m
    input_series:
      - { series: 'hap_ready{service="gateway",instance="a"}', values: 1x30 0x30 }
      - { series: 'hap_ready{service="gateway",instance="b"}', values: 0x61 }
      - { series: 'hap_redis_connected{service="lobby",instance="c"}', values: 1x30 0x30 }
      - { series: 'hap_gateway_calls_total{code="ok"}', values: 0+1000x61 }
      - { series: 'hap_gateway_calls_total{code="invalid_argument"}', values: 0+500x61 }
      - { series: 'hap_gateway_calls_total{code="unavailable"}', values: 0+1x30 100+100x30 }
      - { series: 'hap_deadline_lateness_seconds_bucket{le="1"}', values: 0+60x30 1800x30 }
      - { series: 'hap_deadline_lateness_seconds_bucket{le="5"}', values: 0+60x61 }
      - { series: 'hap_deadline_lateness_seconds_bucket{le="+Inf"}', values: 0+60x61 }
      - { series: hap_commits_total, values: 0+1000x61 }
      - { series: hap_conflicts_total, values: 0+100x30 9000+6000x30 }
      - { series: hap_damaged_matches_total, values: 0x50 1x10 }
    promql_expr_test:
      - expr: count by (alertname) (count_over_time(ALERTS[25m]))
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 60m
        exp_samples:
          - { labels: '{alertname="HapCannotPlay"}', value: 1 }
          - { labels: '{alertname="HapRedisUnreachable"}', value: 1 }
          - { labels: '{alertname="HapCallsFailing"}', value: 1 }
          - { labels: '{alertname="HapDeadlinesLate"}', value: 1 }
          - { labels: '{alertname="HapManyConflicts"}', value: 1 }
          - { labels: '{alertname="HapMatchDamaged"}', value: 1 }

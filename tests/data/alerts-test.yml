rule_files: [../../contrib/monitoring/alerts.yml]
tests:
  - name: a healthy plugin raises nothing
    interval: 1m
    input_series:
      - {series: 'spillway_info{mode="on"}', values: 1x400}
      - {series: spillway_written_timestamp_seconds, values: 0+60x400}
      - {series: 'spillway_route_closed{from="a",to="b"}', values: 0x400}
      - {series: 'spillway_lock_hold_seconds_sum{lock="read"}', values: 0+1x400}
      - {series: spillway_cluster_phi_ratio, values: 1.2x300 0.9x100}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[7h])', eval_time: 400m}

  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'spillway_info{mode="error"}', values: 1x400}
      - {series: spillway_written_timestamp_seconds, values: 0x400}
      - {series: 'spillway_lock_hold_seconds_sum{lock="read"}', values: 0+2x400}
      - {series: 'spillway_lock_hold_seconds_sum{lock="write"}', values: 0+2x400}
      - {series: spillway_cluster_phi_ratio, values: 1.2x400}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 400m
        exp_samples:
          - {labels: '{alertname="SpillwayBadOptions"}', value: 1}
          - {labels: '{alertname="SpillwayClusterOverloaded"}', value: 1}
          - {labels: '{alertname="SpillwayHoldsLocks"}', value: 1}
          - {labels: '{alertname="SpillwayStale"}', value: 1}

  - name: a closed route is named, and missing metrics are noticed
    interval: 1m
    input_series:
      - {series: 'spillway_route_closed{from="a",to="b"}', values: 1x20}
    alert_rule_test:
      - alertname: SpillwayRouteClosed
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, from: a, to: b}
            exp_annotations: {summary: Guests from a keep failing in b.}
      - alertname: SpillwayAbsent
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: No Spillway metrics are scraped; run spillway check.}

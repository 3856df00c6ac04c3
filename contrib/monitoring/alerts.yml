# Example alerts on spillway_metrics_file. Add this file to rule_files.
groups:
  - name: spillway
    rules:
      - alert: SpillwayStale
        expr: time() - spillway_written_timestamp_seconds > 120
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: Spillway has stopped writing its metrics; run spillway status.
      - alert: SpillwayAbsent
        expr: absent(spillway_info)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: No Spillway metrics are scraped; run spillway check.
      - alert: SpillwayBadOptions
        expr: spillway_info{mode="error"} == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: An option is bad and nothing moves; run spillway check.
      - alert: SpillwayRouteClosed
        expr: spillway_route_closed == 1
        labels:
          severity: warning
        annotations:
          summary: Guests from {{ $labels.from }} keep failing in {{ $labels.to }}.
      - alert: SpillwayHoldsLocks
        expr: sum without (lock) (rate(spillway_lock_hold_seconds_sum[5m])) > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Spillway holds slurmctld's locks for more than 5% of the time.
      - alert: SpillwayClusterOverloaded
        expr: spillway_cluster_phi_ratio > 1
        for: 6h
        labels:
          severity: info
        annotations:
          summary: More work arrives than the partitions can run, however it is spread.

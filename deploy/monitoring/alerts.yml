# Prometheus alert rules for weir. To test a change: promtool test rules alerts_test.yml
groups:
  - name: weir
    rules:
      - alert: WeirDown
        expr: up{job="weir"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: weir does not answer.

      - alert: WeirDiskNearlyFull
        expr: weir_disk_free_bytes < 1024 ^ 3
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Less than 1 GiB of disk is free. Writes fail at 256 MiB.

      - alert: WeirDiskFilling
        expr: weir_disk_free_bytes / weir_disk_size_bytes < 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Less than a tenth of the disk is free.

      - alert: WeirExportDown
        expr: weir_export_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A target is down or undeclared. See last_error in weir_exports.

      # A Parquet target's rows wait until their file is finished, by default for an hour. With no such target, minutes will do.
      - alert: WeirExportLate
        expr: weir_export_lag_seconds > 2 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Rows have waited for a target for over two hours.

      - alert: WeirExportBacklogNearlyFull
        expr: sum without (stream) (weir_export_backlog_bytes) / weir_export_backlog_limit_bytes > 0.8
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The backlog of a target is near max_backlog, past which inserts fail.

      - alert: WeirExportDropsRows
        expr: increase(weir_export_dropped_rows_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Rows for a target were discarded or dropped.

      - alert: WeirImportDown
        expr: weir_import_up == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An importer is held up.

      - alert: WeirClusterDown
        expr: weir_cluster_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A node cannot follow the journal in Kafka.

      - alert: WeirCommitsSlow
        expr: histogram_quantile(0.99, rate(weir_commit_duration_seconds_bucket[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One commit in a hundred takes over a second.

      - alert: WeirConnectionsNearLimit
        expr: weir_connections / weir_connections_limit > 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Nine tenths of --max-connections are in use.

      - alert: WeirServerErrors
        expr: increase(weir_statement_errors_total{class=~"internal|io|resources"}[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: Statements fail for lack of disk or memory, for a file, or for a bug.

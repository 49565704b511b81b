# Each alert fires for the instance that is past its threshold, and not for the one that is short of it.
rule_files: [alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="weir",instance="well"}', values: 1x30}
      - {series: 'up{job="weir",instance="ill"}', values: 0x30}
    alert_rule_test:
      - alertname: WeirDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: critical, job: weir}
            exp_annotations:
              summary: weir does not answer.

  - interval: 1m
    input_series:
      - {series: 'weir_disk_free_bytes{instance="well"}', values: 2e9x30}
      - {series: 'weir_disk_free_bytes{instance="ill"}', values: 5e8x30}
    alert_rule_test:
      - alertname: WeirDiskNearlyFull
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: critical}
            exp_annotations:
              summary: Less than 1 GiB of disk is free. Writes fail at 256 MiB.

  - interval: 1m
    input_series:
      - {series: 'weir_disk_free_bytes{instance="well"}', values: 11e9x30}
      - {series: 'weir_disk_free_bytes{instance="ill"}', values: 9e9x30}
      - {series: 'weir_disk_size_bytes{instance="well"}', values: 1e11x30}
      - {series: 'weir_disk_size_bytes{instance="ill"}', values: 1e11x30}
    alert_rule_test:
      - alertname: WeirDiskFilling
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning}
            exp_annotations:
              summary: Less than a tenth of the disk is free.

  - interval: 1m
    input_series:
      - {series: 'weir_export_up{stream="s",target="t",instance="well"}', values: 1x30}
      - {series: 'weir_export_up{stream="s",target="t",instance="ill"}', values: 0x30}
    alert_rule_test:
      - alertname: WeirExportDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning, stream: s, target: t}
            exp_annotations:
              summary: A target is down or undeclared. See last_error in weir_exports.

  - interval: 1m
    input_series:
      - {series: 'weir_export_lag_seconds{stream="s",target="t",instance="well"}', values: 3600x30}
      - {series: 'weir_export_lag_seconds{stream="s",target="t",instance="ill"}', values: 7300+60x30}
    alert_rule_test:
      - alertname: WeirExportLate
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning, stream: s, target: t}
            exp_annotations:
              summary: Rows have waited for a target for over two hours.

  - interval: 1m
    input_series:
      - {series: 'weir_export_backlog_bytes{stream="a",target="t",instance="well"}', values: 30x30}
      - {series: 'weir_export_backlog_bytes{stream="a",target="t",instance="ill"}', values: 45x30}
      - {series: 'weir_export_backlog_bytes{stream="b",target="t",instance="well"}', values: 45x30}
      - {series: 'weir_export_backlog_bytes{stream="b",target="t",instance="ill"}', values: 45x30}
      - {series: 'weir_export_backlog_limit_bytes{target="t",instance="well"}', values: 100x30}
      - {series: 'weir_export_backlog_limit_bytes{target="t",instance="ill"}', values: 100x30}
    alert_rule_test:
      - alertname: WeirExportBacklogNearlyFull
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: critical, target: t}
            exp_annotations:
              summary: The backlog of a target is near max_backlog, past which inserts fail.

  - interval: 1m
    input_series:
      - {series: 'weir_export_dropped_rows_total{stream="s",target="t",instance="well"}', values: 7x30}
      - {series: 'weir_export_dropped_rows_total{stream="s",target="t",instance="ill"}', values: 7x15 9x15}
    alert_rule_test:
      - alertname: WeirExportDropsRows
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning, stream: s, target: t}
            exp_annotations:
              summary: Rows for a target were discarded or dropped.

  - interval: 1m
    input_series:
      - {series: 'weir_import_up{importer="i",instance="well"}', values: 1x30}
      - {series: 'weir_import_up{importer="i",instance="ill"}', values: 0x30}
    alert_rule_test:
      - alertname: WeirImportDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning, importer: i}
            exp_annotations:
              summary: An importer is held up.

  - interval: 1m
    input_series:
      - {series: 'weir_cluster_up{instance="well"}', values: 1x30}
      - {series: 'weir_cluster_up{instance="ill"}', values: 0x30}
    alert_rule_test:
      - alertname: WeirClusterDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: critical}
            exp_annotations:
              summary: A node cannot follow the journal in Kafka.

  - interval: 1m
    input_series:
      - {series: 'weir_commit_duration_seconds_bucket{le="0.8192",instance="well"}', values: 0+995x30}
      - {series: 'weir_commit_duration_seconds_bucket{le="0.8192",instance="ill"}', values: 0+900x30}
      - {series: 'weir_commit_duration_seconds_bucket{le="1.6384",instance="well"}', values: 0+1000x30}
      - {series: 'weir_commit_duration_seconds_bucket{le="1.6384",instance="ill"}', values: 0+1000x30}
      - {series: 'weir_commit_duration_seconds_bucket{le="+Inf",instance="well"}', values: 0+1000x30}
      - {series: 'weir_commit_duration_seconds_bucket{le="+Inf",instance="ill"}', values: 0+1000x30}
    alert_rule_test:
      - alertname: WeirCommitsSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning}
            exp_annotations:
              summary: One commit in a hundred takes over a second.

  - interval: 1m
    input_series:
      - {series: 'weir_connections{instance="well"}', values: 80x30}
      - {series: 'weir_connections{instance="ill"}', values: 95x30}
      - {series: 'weir_connections_limit{instance="well"}', values: 100x30}
      - {series: 'weir_connections_limit{instance="ill"}', values: 100x30}
    alert_rule_test:
      - alertname: WeirConnectionsNearLimit
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning}
            exp_annotations:
              summary: Nine tenths of --max-connections are in use.

  - interval: 1m
    input_series:
      - {series: 'weir_statement_errors_total{class="resources",instance="well"}', values: 0x30}
      - {series: 'weir_statement_errors_total{class="resources",instance="ill"}', values: 0x15 1x15}
      - {series: 'weir_statement_errors_total{class="data",instance="well"}', values: 0+5x30}
      - {series: 'weir_statement_errors_total{class="data",instance="ill"}', values: 0+5x30}
    alert_rule_test:
      - alertname: WeirServerErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: ill, severity: warning, class: resources}
            exp_annotations:
              summary: Statements fail for lack of disk or memory, for a file, or for a bug.

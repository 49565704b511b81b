global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # The alert for a server that is down goes by this job's name.
  - job_name: weir
    static_configs:
      - targets: ["weir:7480"]

# Tells the Grafana of compose.yaml where Prometheus is.
apiVersion: 1
datasources:
  - name: Prometheus
    type: prometheus
    url: http://prometheus:9090
    isDefault: true

# weir, with Prometheus and Grafana watching it:
#
#   WEIR_PASSWORD=... docker compose -f deploy/compose.yaml up --build
#
# SQL is on port 7432, the console on 7480, Prometheus on 9090 and Grafana on 3000, all for this machine only.
# Anyone there can look at the dashboard. Grafana's admin has the same password as the role weir.
name: weir

services:
  weir:
    build: ..
    environment:
      WEIR_PASSWORD: ${WEIR_PASSWORD:?choose a password for the superuser}
      WEIR_DEPLOYMENT: /etc/weir/weir.yaml
      WEIR_LOG_FORMAT: json
    ports: ["127.0.0.1:7432:7432", "127.0.0.1:7480:7480"]
    volumes:
      - data:/data
      - export:/var/lib/weir/export
      - ./weir.yaml:/etc/weir/weir.yaml:ro
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 2m
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${WEIR_PASSWORD}
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/weir.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./monitoring/datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ./monitoring/dashboard.json:/etc/grafana/weir.json:ro
    restart: unless-stopped

volumes:
  data:
  export:
  prometheus:

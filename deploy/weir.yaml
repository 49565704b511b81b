# A deployment file for weir. To use a setting, remove the # right before it.
#
# "weir check FILE" validates it. SIGHUP, or "systemctl reload weir", takes over
# changes to targets and importers; the rest needs a restart. Flags and WEIR_*
# variables win over this file. Paths are relative to it, and ${NAME} stands for
# an environment variable. docs/export.md has every key, docs/kafka.md those for
# importing from Kafka and exporting to it, and docs/cluster.md those of a cluster.

# The folder that holds the database. One server at a time can open it.
data: /var/lib/weir/data

# The address for PostgreSQL clients, and that for the console, /metrics and
# /healthz. Any but loopback needs a password: set WEIR_PASSWORD.
#listen: 127.0.0.1:7432
#http: 127.0.0.1:7480

# The memory budget, by default a quarter of the machine's or the container's.
# Allow twice the budget for the process.
#memory: 4GiB

# With a certificate, clients on other machines must use TLS.
#tls:
#  cert: server.crt
#  key: server.key

# The names by which a proxy offers the console.
#console:
#  hosts: [weir.example.com]

# A stream keeps no rows, unless it names one of these targets:
#     CREATE STREAM bid EXPORT TO TARGET archive (item integer, price numeric);
#export:
#  archive:
#    type: csv # or tsv, jsonl, parquet
#    dir: /var/lib/weir/export
#    compress: zstd
#    roll_every: 1h
#    roll_size: 256MiB
#    keep: 90d # Finished files are deleted after this long; by default never.
#    max_backlog: 20GiB # With more than this undelivered, inserts fail.
#
#  warehouse:
#    type: postgres
#    url: postgres://weir@db.example.com/warehouse?sslmode=verify-full
#    password: ${WAREHOUSE_PASSWORD}
#
#  hook:
#    type: http
#    url: https://hooks.example.com/{stream}
#    headers:
#      Authorization: Bearer ${HOOK_TOKEN}

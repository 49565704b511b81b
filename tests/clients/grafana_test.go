package clients

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // Registers the driver "pgx".

	"github.com/weirdb/weir/tests/harness"
)

// The queries here use the same functions and constructs as Grafana's
// PostgreSQL data source, in other words. No Grafana runs.
const (
	searchPath = "string_to_array(current_setting('search_path'), ',')"
	onPath     = `quote_ident(table_schema) IN (
		SELECT CASE WHEN trim(entries[place]) = '"$user"' THEN user ELSE trim(entries[place]) END
		FROM generate_series(array_lower(` + searchPath + `, 1), array_upper(` + searchPath + `, 1)) AS place, ` + searchPath + ` entries)`

	relationMenu = `SELECT CASE WHEN ` + onPath + ` THEN quote_ident(table_name)
		ELSE quote_ident(table_schema) || '.' || quote_ident(table_name) END AS "table"
		FROM information_schema.tables WHERE quote_ident(table_schema) NOT IN ('pg_catalog', 'information_schema')
		ORDER BY CASE WHEN ` + onPath + ` THEN 0 ELSE 1 END, 1`

	columnMenu = `SELECT quote_ident(column_name) AS "column", data_type AS "type" FROM information_schema.columns
		WHERE CASE WHEN array_length(parse_ident('%[1]s'), 1) = 2
		THEN quote_ident(table_name) = (parse_ident('%[1]s'))[2] AND quote_ident(table_schema) = (parse_ident('%[1]s'))[1]
		ELSE ` + onPath + ` AND quote_ident(table_name) = '%[1]s' END`

	dashboardSchema = `
		CREATE STREAM loads (at timestamptz, host text, load float8);
		CREATE MATERIALIZED VIEW by_second AS
			SELECT date_trunc('second', at) AS at, host, max(load) AS "Peak" FROM loads GROUP BY 1, 2;
		CREATE SCHEMA archive;
		CREATE TABLE archive.notes (stamp timestamp, epoch bigint);
		INSERT INTO loads VALUES ('2024-03-01 09:59:59Z', 'a', 9), ('2024-03-01 10:00:05Z', 'a', 1),
			('2024-03-01 10:00:50Z', 'a', 2), ('2024-03-01 10:01:10Z', 'b', 4), ('2024-03-01 11:00:01Z', 'b', 9);
		INSERT INTO archive.notes VALUES ('2024-03-01 10:00:05', 1709287205), ('2024-03-01 12:00:00', 1709294400)`

	timeRange = "BETWEEN '2024-03-01T10:00:00Z' AND '2024-03-01T11:00:00.123456789Z'"
)

var grafanaQueries = []struct{ name, query, want string }{
	{"version", "SELECT current_setting('server_version_num')::int/100 as version", "1800"},
	{"extension", "SELECT extversion FROM pg_extension WHERE extname = 'timescaledb'", ""},
	{
		"schemas", "SELECT schema_name FROM information_schema.schemata WHERE schema_name NOT IN ('pg_catalog', 'pg_toast', 'information_schema') ORDER BY 1",
		"archive; public",
	},
	{"relations", relationMenu, "by_second; loads; archive.notes"},
	{"columns of a view", fmt.Sprintf(columnMenu, "by_second"), `at|timestamp with time zone; host|text; "Peak"|double precision`},
	{"columns by schema", fmt.Sprintf(columnMenu, "archive.notes"), "stamp|timestamp without time zone; epoch|bigint"},
	{
		"timeGroupAlias and timeFilter",
		`SELECT floor(extract(epoch from at)/60)*60 AS "time", host AS metric, avg("Peak") FROM by_second WHERE at ` + timeRange + " GROUP BY 1, 2 ORDER BY 1",
		"1709287200|a|1.5; 1709287260|b|4",
	},
	{"timeGroup under a second", "SELECT floor(extract(epoch from stamp)/0.2)*0.2 FROM archive.notes WHERE stamp " + timeRange, "1709287205.0"},
	{"timeGroup of a month", "SELECT DISTINCT floor(extract(epoch from at)/2.592e+06)*2.592e+06 FROM by_second", "1708128000"},
	{
		"timeGroup with TimescaleDB", "SELECT extract(epoch from time_bucket('3600.000s',at)), count(*) FROM by_second WHERE at " + timeRange + " GROUP BY 1",
		"1709287200.000000|3",
	},
	{"timeEpoch and timeFrom", `SELECT extract(epoch from stamp) as "time" FROM archive.notes WHERE stamp > '2024-03-01T11:00:00Z'`, "1709294400.000000"},
	{
		"unixEpochGroup and unixEpochFilter",
		`SELECT floor((epoch)/300)*300 AS "time" FROM archive.notes WHERE epoch >= 1709287200 AND epoch <= 1709290800`, "1.7092872e+09",
	},
}

// TestGrafana uses lib/pq, as older releases do, and pgx, as newer ones do.
func TestGrafana(t *testing.T) {
	address := serve(t).String()
	harness.Run(t, harness.Connect(t, address), dashboardSchema)
	for _, driver := range []string{"postgres", "pgx"} {
		db, err := sql.Open(driver, address)
		succeed(t, err)
		t.Cleanup(func() { _ = db.Close() })
		succeed(t, db.PingContext(t.Context()))
		for _, q := range grafanaQueries {
			t.Run(driver+"/"+q.name, func(t *testing.T) { expectEqual(t, readAll(t, db, q.query), q.want) })
		}
	}
}

func readAll(t *testing.T, db *sql.DB, query string) string {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	succeed(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	succeed(t, err)
	values, targets := make([]string, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	var lines []string
	for rows.Next() {
		succeed(t, rows.Scan(targets...))
		lines = append(lines, strings.Join(values, "|"))
	}
	succeed(t, rows.Err())
	return strings.Join(lines, "; ")
}

// Package definitions tests what SQL scripts cannot record about CREATE, ALTER and DROP.
package definitions

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// Up to the streams, the expected notices are those of PostgreSQL 18.
var notices = [][2]string{
	{"CREATE TABLE t (a int, d serial); CREATE VIEW v AS SELECT a FROM t; CREATE VIEW v2 AS TABLE v", ""},
	{"CREATE TABLE IF NOT EXISTS t (a int)", `NOTICE 42P07 relation "t" already exists, skipping`},
	{"CREATE INDEX IF NOT EXISTS v ON t (a)", `NOTICE 42P07 relation "v" already exists, skipping`},
	{"CREATE SCHEMA IF NOT EXISTS public", `NOTICE 42P06 schema "public" already exists, skipping`},
	{"ALTER TABLE t ADD IF NOT EXISTS a int", `NOTICE 42701 column "a" of relation "t" already exists, skipping`},
	{"ALTER TABLE t DROP IF EXISTS z", `NOTICE 00000 column "z" of relation "t" does not exist, skipping`},
	{"ALTER TABLE t DROP CONSTRAINT IF EXISTS z", `NOTICE 00000 constraint "z" of relation "t" does not exist, skipping`},
	{"ALTER TABLE IF EXISTS z RENAME TO y", `NOTICE 00000 relation "z" does not exist, skipping`},
	{"DROP TABLE IF EXISTS nowhere.x, x", `NOTICE 00000 schema "nowhere" does not exist, skipping; NOTICE 00000 table "x" does not exist, skipping`},
	{"DROP SEQUENCE t_d_seq CASCADE", "NOTICE 00000 drop cascades to default value for column d of table t"},
	{"ALTER TABLE t DROP a CASCADE", "NOTICE 00000 drop cascades to 2 other objects drop cascades to view v\ndrop cascades to view v2"},
	{"CREATE SCHEMA s; CREATE TABLE s.t (a serial PRIMARY KEY); DROP SCHEMA s CASCADE", "NOTICE 00000 drop cascades to table s.t"},

	{"CREATE STREAM quiet (k text); CREATE VIEW counts AS SELECT k, count(*) FROM quiet GROUP BY k; CREATE INDEX ON counts (k)", ""},
	{"DROP STREAM quiet CASCADE", "NOTICE 00000 drop cascades to materialized view counts"},
}

// listen connects to a new server. The function runs statements and returns their notices.
func listen(t *testing.T) func(statements string) string {
	config, err := pgx.ParseConfig(harness.Serve(t, harness.Config{}).URL())
	if err != nil {
		t.Fatal(err)
	}
	var heard []string
	config.OnNotice = func(_ *pgconn.PgConn, n *pgconn.Notice) {
		heard = append(heard, strings.TrimSpace(strings.Join([]string{n.Severity, n.Code, n.Message, n.Detail}, " ")))
	}
	conn, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return func(statements string) string {
		heard = nil
		harness.Run(t, conn, statements)
		return strings.Join(heard, "; ")
	}
}

func TestNotices(t *testing.T) {
	run := listen(t)
	for _, step := range notices {
		if got := run(step[0]); got != step[1] {
			t.Errorf("%s\n got: %s\nwant: %s", step[0], got, step[1])
		}
	}
}

func TestUndeclaredTargetWarns(t *testing.T) {
	run := listen(t)
	for _, statement := range []string{"CREATE STREAM s EXPORT TO TARGET nowhere (k text)", "ALTER STREAM s EXPORT TO TARGET Nowhere"} {
		if got := run(statement); !strings.HasPrefix(got, `WARNING 01000 export target "nowhere" is not declared`) {
			t.Errorf("%s gave %q", statement, got)
		}
	}
}

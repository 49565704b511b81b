package commands

import (
	"net"
	"regexp"
	"strings"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

func TestSQLRunsScripts(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	command := weir(t, "sql", "--url", server.URL(), "-c", "CREATE TABLE t (id int, name text)", "first.sql", "-")
	write(t, command.Dir, "first.sql", "DROP TABLE IF EXISTS u; -- a comment;\nCOPY t FROM STDIN CSV;\n1,bär;\n200,\n\\.\nTABLE t")
	command.Stdin = strings.NewReader("COPY t TO STDOUT; SELECT ';' AS semicolon")
	run(t, command, 0, "^"+regexp.QuoteMeta(`CREATE TABLE
NOTICE: table "u" does not exist, skipping
DROP TABLE
COPY 2
 id  | name
-----+------
   1 | bär;
 200 |
(2 rows)

1	bär;
200	\N
 semicolon
-----------
 ;
(1 row)

`)+"$")

	host, port, _ := net.SplitHostPort(server.Address)
	command = weir(t, "sql", "-c", "COPY t (id) FROM STDIN")
	command.Env, command.Stdin = append(command.Env, "PGHOST="+host, "PGPORT="+port), strings.NewReader(strings.Repeat("7\n", 100_000))
	run(t, command, 0, "^COPY 100000\n$")
}

func TestSQLSaysWhereAPasswordGoes(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	harness.Run(t, harness.Connect(t, server.URL()), "ALTER ROLE weir PASSWORD 'secret'")
	run(t, weir(t, "sql", "--url", server.URL(), "-c", "SELECT"), 1, "28P01.*PGPASSWORD")
}

func TestSQLNamesTheLineOfAnError(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, "CREATE TABLE t (id int)")
	for script, message := range map[string]string{
		"\n-- ü\nSELECT 'üüüü',\n  x;":         `bad.sql:4: ERROR: column "x" does not exist \(SQLSTATE 42703\)`,
		"\nCOPY t FROM STDIN;\n1\ntwo\n3\n\\.": `bad.sql:4: ERROR: invalid input.*CONTEXT: COPY t, line 2`,
		"SELECT 1;\n\\i other.sql":             `bad.sql:2: \\i is a command of psql`,
		"BEGIN;":                               "ends inside a transaction",
		"S\x00E\x00L\x00E\x00C\x00T\x00;":      "UTF-16",
	} {
		command := weir(t, "sql", "--url", server.URL(), "bad.sql")
		write(t, command.Dir, "bad.sql", script+"\nINSERT INTO t VALUES (1);")
		run(t, command, 1, message)
	}
	if got := harness.Run(t, conn, "SELECT count(*) FROM t"); got != "0" {
		t.Errorf("%s statements ran after an error", got)
	}
	run(t, weir(t, "sql", "--url", server.URL(), "absent.sql"), 1, "absent.sql")
}

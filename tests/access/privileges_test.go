package access

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

const auction = `
	CREATE USER writer PASSWORD '` + password + `'; CREATE USER reader PASSWORD '` + password + `';
	CREATE STREAM bids (item int, amount int CHECK (amount > 0), reserve text DEFAULT 'hush');
	CREATE MATERIALIZED VIEW best AS SELECT item, max(amount) FROM bids GROUP BY item;
	GRANT INSERT ON bids TO writer; GRANT SELECT ON best TO reader;`

func TestOneRoleInsertsAndAnotherReads(t *testing.T) {
	server, _ := setUp(t, auction)
	server.Crash(t)
	writer, reader := connectAs(t, server, "writer"), connectAs(t, server, "reader")
	harness.Run(t, writer, "INSERT INTO bids VALUES (1, 10)")
	// pgx describes a SELECT of the stream first.
	_, err := writer.CopyFrom(t.Context(), pgx.Identifier{"bids"}, []string{"item", "amount"}, pgx.CopyFromRows([][]any{{1, 20}}))
	expectCode(t, "COPY", err, "")
	expectRows(t, reader, "TABLE best", "1|20")

	for _, statement := range []string{"TABLE best", "TABLE bids", "INSERT INTO bids VALUES (1, 30) RETURNING reserve"} {
		expectCode(t, statement, try(t, writer, statement), "42501")
	}
	for _, statement := range []string{"TABLE bids", "INSERT INTO bids VALUES (1, 30)", "TRUNCATE best"} {
		expectCode(t, statement, try(t, reader, statement), "42501")
	}
	const listing = "SELECT table_name FROM information_schema.tables WHERE table_schema = 'public'"
	expectRows(t, writer, listing, "bids")
	expectRows(t, reader, listing, "best")
}

func TestErrorsShowRowsOnlyToReaders(t *testing.T) {
	server, admin := setUp(t, auction+`CREATE TABLE t (k text UNIQUE DEFAULT 'hush', v int NOT NULL);
		INSERT INTO t (v) VALUES (1); GRANT INSERT, UPDATE ON t TO writer`)
	writer := connectAs(t, server, "writer")
	for _, readable := range []bool{false, true} {
		check := func(what string, err error, code string) {
			if failure := expectCode(t, what, err, code); strings.Contains(fmt.Sprintf("%#v", failure), "hush") != readable {
				t.Errorf("%s: with SELECT %v, the detail is %q", what, readable, failure.Detail)
			}
		}
		for statement, code := range map[string]string{
			"INSERT INTO bids VALUES (1, 0)": "23514", "UPDATE t SET v = NULL": "23502", "INSERT INTO t (v) VALUES (2)": "23505",
		} {
			check(statement, try(t, writer, statement), code)
		}
		_, err := writer.PgConn().CopyFrom(t.Context(), strings.NewReader("1\t0\n"), "COPY bids (item, amount) FROM STDIN")
		check("COPY", err, "23514")
		harness.Run(t, admin, "GRANT SELECT ON t, bids TO writer")
	}
}

func TestRevokeBindsPreparedStatements(t *testing.T) {
	server, admin := setUp(t, auction)
	writer := connectAs(t, server, "writer")
	insert := func(code string) {
		t.Helper()
		_, err := writer.Exec(t.Context(), "INSERT INTO bids VALUES ($1, $2)", 1, 1)
		expectCode(t, "prepared INSERT", err, code)
	}
	for _, begin := range []string{"", "BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ"} {
		harness.Run(t, writer, begin)
		insert("")
		harness.Run(t, admin, "REVOKE INSERT ON bids FROM writer")
		insert("42501")
		harness.Run(t, writer, "ROLLBACK")
		harness.Run(t, admin, "GRANT INSERT ON bids TO writer")
	}
}

func TestTargetsAndMaterializedViews(t *testing.T) {
	server, admin := setUp(t, auction+"GRANT CREATE ON SCHEMA public TO writer; GRANT ALL ON bids TO writer")
	writer := connectAs(t, server, "writer")
	expectCode(t, "a view on another's stream", try(t, writer, "CREATE VIEW spy AS SELECT max(reserve) FROM bids"), "42501")

	harness.Run(t, admin, "CREATE TABLE secret (v int)")
	harness.Run(t, writer, "CREATE TABLE own (v int); CREATE VIEW under AS TABLE own; CREATE MATERIALIZED VIEW kept AS SELECT max(v) FROM under")
	expectCode(t, "another's table beneath a view", try(t, writer, "CREATE OR REPLACE VIEW under AS TABLE secret"), "42501")

	const create = "CREATE STREAM mine EXPORT TO TARGET archive (v int); CREATE MATERIALIZED VIEW total AS SELECT sum(v) FROM mine"
	expectCode(t, "naming a target", try(t, writer, create), "42501")
	harness.Run(t, admin, `GRANT USAGE ON TARGET "Archive" TO writer, reader`)
	server.Crash(t)
	admin, writer = harness.Connect(t, server.URL()), connectAs(t, server, "writer")
	harness.Run(t, writer, create)
	expectRows(t, writer, "SELECT has_target_privilege('archive', 'usage'), has_target_privilege('other', 'usage')", "t|f")
	expectRows(t, writer, "TABLE weir_target_privileges", "archive|weir|writer|f\narchive|weir|reader|f")
	harness.Run(t, admin, "REVOKE ALL ON best FROM reader")
	expectCode(t, "dropping a grantee", try(t, admin, "DROP ROLE reader"), "2BP01")
	harness.Run(t, admin, "REVOKE USAGE ON TARGET archive FROM reader; DROP ROLE reader")
}

func TestSessionKeepsItsRoleAndNotItsName(t *testing.T) {
	server, admin := setUp(t, auction)
	reader := connectAs(t, server, "reader")
	harness.Run(t, admin, "ALTER ROLE reader RENAME TO former; CREATE ROLE reader SUPERUSER")
	harness.Run(t, reader, "DISCARD ALL")
	harness.Run(t, reader, "RESET SESSION AUTHORIZATION")
	expectRows(t, reader, "SELECT current_user, count(*) FROM best", "former|0")
	expectCode(t, "the name's new role", try(t, reader, "SET ROLE reader"), "42501")

	harness.Run(t, admin, "REVOKE ALL ON best FROM former; DROP ROLE former; GRANT CREATE ON SCHEMA public TO PUBLIC")
	for _, statement := range []string{"TABLE best", "CREATE TABLE orphan (v int)"} {
		expectCode(t, "as a dropped role, "+statement, try(t, reader, statement), "42501")
	}
}

func TestOtherSessions(t *testing.T) {
	server, admin := setUp(t, auction)
	writer, twin, reader := connectAs(t, server, "writer"), connectAs(t, server, "writer"), connectAs(t, server, "reader")
	on := func(query string, conn *pgx.Conn) string { return fmt.Sprintf(query, conn.PgConn().PID()) }
	harness.Run(t, writer, "SELECT 'private'")
	const activity = "SELECT usename, state, query, client_addr FROM pg_stat_activity WHERE pid = %d"
	expectRows(t, twin, on(activity, writer), "writer|idle|SELECT 'private'|127.0.0.1")
	expectRows(t, admin, on(activity, writer), "writer|idle|SELECT 'private'|127.0.0.1")
	expectRows(t, reader, on(activity, writer), "writer|NULL|<insufficient privilege>|NULL")

	harness.Run(t, admin, "GRANT weir TO reader")
	for _, signal := range []string{"SELECT pg_cancel_backend(%d)", "SELECT pg_terminate_backend(%d)"} {
		expectCode(t, signal, try(t, reader, on(signal, writer)), "42501")
		expectCode(t, signal, try(t, reader, on(signal, admin)), "42501")
		expectRows(t, twin, on(signal, writer), "t")
	}
}

//go:build peers

package targets

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/tests/harness"
)

func servePostgres(t *testing.T, settings string) (*weir, *database) {
	d := newDatabase(t)
	return serve(t, d.declare(settings)), d
}

func (d *database) columns(table string) string {
	return d.run(fmt.Sprintf(`SELECT string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' ORDER BY attnum)
		FROM pg_attribute WHERE attrelid = '%s'::regclass AND attnum > 0`, table))
}

func TestPostgresKeepsEveryType(t *testing.T) {
	t.Parallel()
	const columns = `(a bool, b int2, c int4, d int8, e float4, f float8, g numeric, h numeric(6,2), i text, j varchar(5), k char(3), l bytea,
		m uuid, n json, o jsonb, p date, q time(3), r timestamp, s timestamptz, t interval, u int[], v text[], w varchar(2)[])`
	rows := `VALUES (true, -32768, 2147483647, -9223372036854775808, 1.1, 'NaN', 1e-30, 1.5, E'a\t"\\\n\r✓', '', 'x', '\x00ff',
			'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"a":  1}', '[null, 1.50]', '0044-03-15 BC', '24:00', 'infinity',
			'2024-03-01 09:30:00.123456+02', '-1 day +2 hours', '{1,NULL}', '{"",NULL,"a,b"}', '{ab}'),
		(false, 0, 0, 0, '-Infinity', 5e-324, 'NaN', 0, '\N', '\.', '', '', NULL, 'null', 'null', 'infinity', '00:00', '2000-01-01',
			'-infinity', '-1 year 2 days', '{}', '{}', NULL),
		(NULL` + strings.Repeat(", NULL", 22) + ")"
	w, d := servePostgres(t, "")
	// A further column of another type makes the second table take text, and not binary.
	d.run("CREATE TABLE want " + columns + "; INSERT INTO want " + rows + "; CREATE TABLE as_text (LIKE want, z numeric)")
	d.run("ALTER DATABASE " + d.conn.Config().Database + " SET intervalstyle = sql_standard")
	w.run("CREATE STREAM made EXPORT TO TARGET out "+columns, "INSERT INTO made "+rows,
		"CREATE STREAM as_text EXPORT TO TARGET out "+columns+"; ALTER STREAM as_text ADD COLUMN z int", "INSERT INTO as_text "+rows)
	w.awaitDelivery()
	expect(t, d.columns("made"), d.columns("want"))
	expect(t, d.run("TABLE made"), d.run("TABLE want"))
	expect(t, d.run("TABLE as_text"), d.run("SELECT *, NULL FROM want"))
}

func TestARefusedRowIsQuotedOnlyToSuperusers(t *testing.T) {
	t.Parallel()
	w, d := servePostgres(t, "")
	d.run("CREATE TABLE private (v int)")
	w.run("CREATE STREAM private EXPORT TO TARGET out (v text); INSERT INTO private VALUES ('hidden')",
		"CREATE ROLE other; GRANT USAGE ON TARGET out TO other; GRANT CREATE ON SCHEMA public TO other")
	w.awaitFailure("hidden")
	for role, quoted := range map[string]bool{"weir": true, "other": false} {
		statements := fmt.Sprintf("SET ROLE %s; CREATE STREAM of_%[1]s EXPORT TO TARGET out (n int)", role)
		output, err := exec.CommandContext(t.Context(), weirBinary(t), "sql", "--url", w.URL(), "-c", statements).CombinedOutput()
		if must(t, err); !strings.Contains(string(output), "is down") || strings.Contains(string(output), "hidden") != quoted {
			t.Errorf("%s is told %s", role, output)
		}
	}
}

func TestPostgresFollowsSchemaChanges(t *testing.T) {
	t.Parallel()
	w, d := servePostgres(t, "")
	w.run("CREATE STREAM s EXPORT TO TARGET out (a int, b numeric(4,1), c int, gone text)", "INSERT INTO s VALUES (1, 1.5, 1, 'x')",
		"ALTER STREAM s DROP COLUMN gone; ALTER STREAM s RENAME COLUMN c TO d", "INSERT INTO s VALUES (2, 2.5, 2)",
		"ALTER STREAM s RENAME TO other", "INSERT INTO other VALUES (0, 0, 0)")
	w.awaitDelivery()
	w.run("CREATE STREAM s EXPORT TO TARGET out (a bigint, b numeric(6,3), c bool)", "INSERT INTO s VALUES (3000000000, 3.125, true)")
	w.awaitDelivery()
	expect(t, d.columns("s"), "a bigint, b numeric, c text, gone text, d integer")
	expect(t, d.run("SELECT * FROM s ORDER BY a"), "1|1.5|1|x|NULL\n2|2.5|NULL|NULL|2\n3000000000|3.125|t|NULL|NULL")
	expect(t, d.run("TABLE other"), "0|0.0|0")
	expect(t, d.run("SELECT target, stream, last_row FROM weir_cursors ORDER BY generation, stream"), "out|other|1\nout|s|2\nout|s|1")
}

func TestPostgresNamesStayNames(t *testing.T) {
	t.Parallel()
	const schema = `we"ird; 's`
	w, d := servePostgres(t, `, schema: 'we"ird; ''s', table: "w_{stream}"`)
	d.run("CREATE TABLE canary (n int)")
	long := strings.Repeat("é", 31)
	for i, name := range []string{`x"; DROP TABLE canary; --`, `a\'b $1 %s {generation}`, "a.B\nc", long + "1", long + "2"} {
		w.run(fmt.Sprintf("CREATE STREAM %s EXPORT TO TARGET out (%[1]s int, xmin int, xmin_ int); INSERT INTO %[1]s VALUES (%d, 8, 9)", pgx.Identifier{name}.Sanitize(), i))
		if w.awaitDelivery(); len(name) < 60 {
			expect(t, d.run(fmt.Sprintf("SELECT %s, xmin__, xmin_ FROM %s", pgx.Identifier{name}.Sanitize(), pgx.Identifier{schema, "w_" + name}.Sanitize())), fmt.Sprint(i, "|8|9"))
		}
	}
	expect(t, d.run("SELECT count(*), (SELECT count(*) FROM canary) FROM pg_tables WHERE tablename LIKE 'w\\_%'"), "5|0")

	w.reload(d.declare(""))
	w.run("CREATE STREAM pg_class EXPORT TO TARGET out (n int); INSERT INTO public.pg_class VALUES (1)")
	w.awaitDelivery()
	expect(t, d.run("TABLE public.pg_class"), "1")
	w.run("CREATE STREAM weir_cursors EXPORT TO TARGET out (last_row bigint); INSERT INTO public.weir_cursors VALUES (1)")
	w.awaitFailure("holds the cursors")
}

func TestPostgresRefusalWaitsForTheOwnerOfTheTable(t *testing.T) {
	t.Parallel()
	w, d := servePostgres(t, ", create_tables: false")
	w.run("CREATE STREAM s EXPORT TO TARGET out (n bigint, note text); INSERT INTO s VALUES (1, 'a'), (-2, 'b')")
	w.awaitFailure(`relation "public.s" does not exist`)
	d.run("CREATE TABLE s (id serial, n int CONSTRAINT positive CHECK (n > 0))")
	w.awaitFailure(`column "note" of relation "s" does not exist`)
	d.run("ALTER TABLE s ADD note varchar(3)")
	w.awaitFailure(`violates check constraint "positive" (SQLSTATE 23514)`)
	w.reload(d.declare(""))
	d.run("ALTER TABLE s DROP CONSTRAINT positive")
	w.awaitDelivery()
	expect(t, d.run("SELECT n, note FROM s ORDER BY id"), "1|a\n-2|b")
	expect(t, d.columns("s"), "id integer, n integer, note character varying(3)")
}

func TestPostgresDoesNotTrustTheCursorOfAnotherCopy(t *testing.T) {
	t.Parallel()
	w, d := servePostgres(t, "")
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int); INSERT INTO s VALUES (1)")
	w.awaitDelivery()
	must(t, w.Stop())
	backup := t.TempDir()
	must(t, os.CopyFS(backup, os.DirFS(w.DataDir())))
	w.start()
	w.run("INSERT INTO s VALUES (2)")
	w.awaitDelivery()
	must(t, w.Stop())

	must(t, os.RemoveAll(w.DataDir()))
	must(t, os.Rename(backup, w.DataDir()))
	w.start()
	w.run("INSERT INTO s VALUES (3), (4)")
	w.awaitFailure("weir_cursors is at row 2, but this database has delivered only 1")
	d.run("DELETE FROM weir_cursors")
	w.awaitDelivery()
	expect(t, d.run("SELECT string_agg(n::text, ' ' ORDER BY n) FROM s"), "1 2 3 4")
}

func TestPostgresSecretsAreHidden(t *testing.T) {
	t.Parallel()
	address, err := url.Parse(os.Getenv("WEIR_TEST_POSTGRES"))
	must(t, err)
	address.User = url.UserPassword("nobody_of_that_name", "s3cret")
	w := serve(t, declare(`type: postgres, url: "${PG}", password: "${PASSWORD}"`), "PG="+address.String(), "PASSWORD=an0ther s3cret")
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int)")
	w.awaitFailure("nobody_of_that_name")
	expectMatch(t, w.reload(declare(`type: postgres, url: "${PG}&sslmode=bad&port=x"`)), `.*cannot reload.*`)
	w.expectHidden("s3cret")
}

func TestHungTargetsHoldNothingBack(t *testing.T) {
	t.Parallel()
	d, l := newDatabase(t), listen(t)
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	l.answerWith(hang)
	d.run("CREATE TABLE locked (n int)")
	holder := harness.Connect(t, d.url)
	harness.Run(t, holder, "BEGIN; LOCK TABLE locked")
	deployment := func(timeout string) string {
		return fmt.Sprintf(`export:
  hung: {type: http, url: %s, timeout: %s}
  silent: {type: postgres, url: "postgres://u@%s/d", timeout: %[2]s}
  locked: {type: postgres, url: %[4]q, timeout: %[2]s}
  fine: {type: postgres, url: %[4]q}`, l.URL, timeout, silent.Addr(), d.url)
	}
	w := serve(t, deployment("1h"))
	for _, name := range []string{"hung", "silent", "locked", "fine"} {
		w.run(fmt.Sprintf("CREATE STREAM %s EXPORT TO TARGET %[1]s (n int); INSERT INTO %[1]s VALUES (1)", name))
	}
	harness.Eventually(t, "both are stuck", func() bool {
		return len(l.seen()) > 0 && d.run("SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'locked'::regclass") == "1"
	})
	w.run("INSERT INTO hung VALUES (2); INSERT INTO silent VALUES (2); INSERT INTO locked VALUES (2); INSERT INTO fine VALUES (2)")
	w.await("SELECT sum(delivered_rows) FROM weir_exports", "2")
	must(t, w.Stop())

	w.Deployment = deployment("300ms")
	w.start()
	w.await("SELECT count(*) FROM weir_exports WHERE last_error = 'no answer within 300ms'", "3")
	harness.Run(t, holder, "COMMIT")
	l.answerWith(nil)
	w.reload(strings.Replace(deployment("1m"), "postgres://u@"+silent.Addr().String()+"/d", d.url, 1))
	w.awaitDelivery()
	expect(t, d.run("TABLE locked UNION ALL TABLE silent"), "1\n2\n1\n2")
}

func TestPostgresAfterARestore(t *testing.T) {
	t.Parallel()
	d, binary, backup := newDatabase(t), weirBinary(t), filepath.Join(t.TempDir(), "backup")
	w := serve(t, "export:\n")
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int); INSERT INTO s VALUES (1), (2)")
	must(t, exec.Command(binary, "backup", backup, "--url", w.URL()).Run())
	w.reload(d.declare(""))
	w.run("INSERT INTO s VALUES (3)")
	must(t, w.Stop())

	must(t, os.RemoveAll(w.DataDir()))
	must(t, exec.Command(binary, "restore", backup, "--data", w.DataDir()).Run())
	w.start()
	w.run("INSERT INTO s VALUES (4)")
	w.awaitDelivery()
	expect(t, d.run("SELECT string_agg(n::text, ' ' ORDER BY n) FROM s"), "1 2 3 4")
}

func TestPostgresNeedsOnlyTheDocumentedRights(t *testing.T) {
	t.Parallel()
	w, d := servePostgres(t, "")
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int); INSERT INTO s VALUES (1)")
	w.awaitDelivery()
	role := d.conn.Config().Database
	d.run(fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD 'p'; GRANT INSERT ON s TO %[1]s; GRANT SELECT, INSERT, UPDATE ON weir_cursors TO %[1]s", role))
	defer d.run(fmt.Sprintf("DROP OWNED BY %s; DROP ROLE %[1]s", role))
	d.url += "&pool_max_conns=1&user=" + role
	w.reload(d.declare(", password: p"))
	w.run("INSERT INTO s VALUES (2)")
	w.awaitDelivery()
	expect(t, d.run("TABLE s"), "1\n2")
	w.run("CREATE STREAM other EXPORT TO TARGET out (n int); INSERT INTO other VALUES (1)")
	w.awaitFailure("permission denied for schema public")
}

func TestPostgresGetsThePasswordAsItIs(t *testing.T) {
	t.Parallel()
	const password = `p@ss/w?rd #'"%41`
	mock, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer mock.Close()
	w := serve(t, declare(`type: postgres, url: "postgres://u:other@`+mock.Addr().String()+`/d?sslmode=disable", password: "${P}"`), "P="+password)
	w.run("CREATE STREAM s EXPORT TO TARGET out (n int)")
	conn, err := mock.Accept()
	must(t, err)
	defer conn.Close()
	backend := pgproto3.NewBackend(conn, conn)
	_, err = backend.ReceiveStartupMessage()
	backend.Send(&pgproto3.AuthenticationCleartextPassword{})
	must(t, errors.Join(err, backend.Flush(), backend.SetAuthType(pgproto3.AuthTypeCleartextPassword)))
	message, err := backend.Receive()
	must(t, err)
	expect(t, message.(*pgproto3.PasswordMessage).Password, password)
}

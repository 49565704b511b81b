package streams

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

const dedupSchema = `CREATE STREAM s EXPORT TO TARGET out (x int); CREATE MATERIALIZED VIEW v AS SELECT count(*), sum(x) FROM s;
	CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (0, 0)`

// totals is the view, the table and the rows for the target.
const totals = "SELECT v.*, (SELECT count(*) || ':' || sum(n) FROM t), (SELECT committed_rows FROM weir_exports) FROM v"

func keyed(key, statements string) string {
	return fmt.Sprintf("BEGIN; SET LOCAL weir.dedup_key = '%s'; %s; COMMIT", key, statements)
}

// A retrier is a connection that keeps its notices and notifications.
type retrier struct {
	*pgx.Conn
	heard []string
}

func newRetrier(t *testing.T, url string) *retrier {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		t.Fatal(err)
	}
	r := &retrier{}
	config.OnNotice = func(_ *pgconn.PgConn, n *pgconn.Notice) { r.heard = append(r.heard, n.Severity) }
	config.OnNotification = func(_ *pgconn.PgConn, n *pgconn.Notification) { r.heard = append(r.heard, n.Payload) }
	if r.Conn, err = pgx.ConnectConfig(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close(t.Context()) })
	return r
}

// try returns what the client hears besides results: notices, notifications and the SQLSTATE.
func (r *retrier) try(t *testing.T, statements string) string {
	r.heard = nil
	if _, err := r.Exec(t.Context(), statements); err != nil {
		r.heard = append(r.heard, err.(*pgconn.PgError).Code) //nolint:errorlint // pgx returns it bare.
	}
	heard := strings.Join(r.heard, " ")
	if r.PgConn().TxStatus() != 'I' {
		harness.Run(t, r.Conn, "ROLLBACK")
	}
	return heard
}

func TestARetryChangesNothing(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	r := newRetrier(t, server.URL())
	harness.Run(t, r.Conn, dedupSchema+"; CREATE ROLE other; GRANT INSERT ON s TO other; LISTEN news")
	batch := "INSERT INTO s VALUES (1), (2); INSERT INTO t VALUES (1, 10); UPDATE t SET n = n + 1 WHERE id = 0; NOTIFY news, 'sent'"
	for _, step := range [][3]string{
		{keyed("a", batch), "sent", "2|3|2:11|2"},
		{keyed("a", batch), "NOTICE", "2|3|2:11|2"},
		{keyed("a", "INSERT INTO s VALUES (1)"), "23505", "2|3|2:11|2"},
		{keyed("b", "INSERT INTO s VALUES (1); SELECT 1/0"), "22012", "2|3|2:11|2"},
		{keyed("b", "INSERT INTO s VALUES (4); SAVEPOINT p; INSERT INTO s VALUES (9); ROLLBACK TO p; RESET ALL"), "", "3|7|2:11|3"},
		{"BEGIN; INSERT INTO s VALUES (4); SELECT set_config('weir.dedup_key', 'b', true); COMMIT", "NOTICE", "3|7|2:11|3"},
		{"BEGIN; SAVEPOINT p; SET LOCAL weir.dedup_key = 'b'; ROLLBACK TO p; INSERT INTO s VALUES (1); COMMIT", "", "4|8|2:11|4"},
		{"SET LOCAL ROLE other; SET LOCAL weir.dedup_key = 'b'; INSERT INTO s VALUES (1)", "", "5|9|2:11|5"},
		{"INSERT INTO s VALUES (1)", "", "6|10|2:11|6"},
		{"SET weir.dedup_key = 'c'", "55P02"}, {"BEGIN; SET weir.dedup_key = 'c'", "55P02"}, {"RESET weir.dedup_key", "55P02"},
		{"BEGIN; SELECT set_config('weir.dedup_key', 'c', false)", "55P02"}, {"SET LOCAL weir.dedup_key = 'c'", "25P01"},
		{keyed("", "SELECT"), "22023"}, {keyed("c", "SET LOCAL weir.dedup_key = 'd'"), "25001"},
		{"BEGIN READ ONLY; SET LOCAL weir.dedup_key = 'c'", "25006"},
	} {
		if got := r.try(t, step[0]); got != step[1] {
			t.Errorf("%s: heard %q, want %q", step[0], got, step[1])
		}
		if got := harness.Run(t, r.Conn, totals); step[2] != "" && got != step[2] {
			t.Errorf("%s: left %s, want %s", step[0], got, step[2])
		}
	}
	if _, err := pgx.Connect(t.Context(), server.URL()+"&weir.dedup_key=c"); err == nil || !strings.Contains(err.Error(), "55P02") {
		t.Errorf("a key at login gave %v", err)
	}

	server.Crash(t)
	r = newRetrier(t, server.URL())
	harness.Run(t, r.Conn, "BEGIN; SET LOCAL weir.dedup_key = 'a'")
	if tag, err := r.PgConn().CopyFrom(t.Context(), strings.NewReader("1\n2\n3\n"), "COPY s FROM STDIN"); err != nil || tag.RowsAffected() != 3 {
		t.Fatal(tag, err)
	}
	if heard, got := r.try(t, "COMMIT"), harness.Run(t, r.Conn, totals); heard != "NOTICE" || got != "6|10|2:11|6" {
		t.Errorf("after a crash, a retry by COPY heard %q and left %s", heard, got)
	}
}

func TestARetryDoesNotTripOverItsFirstAttempt(t *testing.T) {
	r := newRetrier(t, harness.Serve(t, harness.Config{}).URL())
	harness.Run(t, r.Conn, dedupSchema+`; ALTER TABLE t ADD CHECK (n <= 100); INSERT INTO s VALUES (1);
		CREATE TABLE stage (x int); CREATE PROCEDURE spend AS BEGIN UPDATE t SET n = n + ? WHERE id = 0; UPSERT INTO t VALUES (?, 0); END`)
	for i, statements := range []string{
		"CALL spend(60, 1)",
		"INSERT INTO t VALUES (1, 60) ON CONFLICT (id) DO UPDATE SET n = t.n + excluded.n",
		"UPDATE t SET id = 5 WHERE id = 1; INSERT INTO t VALUES (1, 0)",
		"INSERT INTO stage VALUES (1), (2); INSERT INTO s SELECT * FROM stage; DELETE FROM stage",
		"INSERT INTO stage VALUES (3)",
		"WITH d AS (DELETE FROM stage RETURNING *) INSERT INTO s SELECT * FROM d",
	} {
		first, before := r.try(t, keyed(fmt.Sprint(i), statements)), harness.Run(t, r.Conn, totals)
		if again := r.try(t, keyed(fmt.Sprint(i), statements)); first != "" || again != "NOTICE" || harness.Run(t, r.Conn, totals) != before {
			t.Errorf("%s: heard %q, and then %q", statements, first, again)
		}
	}
	if got := harness.Run(t, r.Conn, totals); got != "4|7|3:120|4" {
		t.Errorf("got %s", got)
	}
	r.try(t, keyed("series", "INSERT INTO s SELECT generate_series(1, 3)"))
	if got := r.try(t, keyed("series", "INSERT INTO s SELECT generate_series(1, 4)")); got != "23505" {
		t.Errorf("another number of rows heard %q", got)
	}
}

func TestRetriesThatRaceCountOnce(t *testing.T) {
	server := harness.Serve(t, harness.Config{})
	admin := harness.Connect(t, server.URL())
	harness.Run(t, admin, dedupSchema)
	var clients sync.WaitGroup
	for range 6 {
		conn := harness.Connect(t, server.URL())
		clients.Go(func() {
			for i := 1; i <= 200; i++ {
				statements := "INSERT INTO s VALUES (1)"
				if i%2 == 0 {
					statements += fmt.Sprintf("; INSERT INTO t VALUES (%d, 1)", i)
				}
				if _, err := conn.Exec(t.Context(), keyed(fmt.Sprint(i), statements)); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	clients.Wait()
	if got := harness.Run(t, admin, totals); got != "200|200|101:100|200" {
		t.Errorf("got %s", got)
	}
}

package access

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

func TestFailedViewsQuoteOnlyWhatTheWriterMayRead(t *testing.T) {
	const joined = "CREATE MATERIALIZED VIEW v AS SELECT sum(word::int) FROM %s JOIN words USING (k)"
	for _, test := range []struct{ name, view, write string }{
		{"stream", fmt.Sprintf(joined, "s"), "INSERT INTO s VALUES (1)"},
		{"copy", fmt.Sprintf(joined, "s"), "COPY s FROM STDIN"},
		{"table", fmt.Sprintf(joined, "t"), "INSERT INTO t VALUES (1)"},
		{"update", "CREATE MATERIALIZED VIEW v AS SELECT sum(word::int) FROM words WHERE k = 2", "UPDATE words SET k = 2"},
		{"commit", fmt.Sprintf(joined, "seen"), "BEGIN; INSERT INTO s VALUES (1); COMMIT"},
		{"own read", fmt.Sprintf(joined, "seen"), "INSERT INTO s VALUES (1); TABLE v"},
	} {
		t.Run(test.name, func(t *testing.T) {
			server, admin := setUp(t, `CREATE USER ann PASSWORD '`+password+`'; CREATE USER bob PASSWORD '`+password+`';
				GRANT CREATE ON SCHEMA public TO bob`)
			ann, bob := connectAs(t, server, "ann"), connectAs(t, server, "bob")
			harness.Run(t, bob, `CREATE STREAM s (k int); CREATE TABLE t (k int); CREATE TABLE words (k int PRIMARY KEY, word text);
				INSERT INTO words VALUES (1, 'hush'); CREATE MATERIALIZED VIEW seen AS SELECT k, count(*) FROM s GROUP BY k;`+
				test.view+"; GRANT ALL ON s, t, seen, v TO ann; GRANT UPDATE ON words TO ann")
			expect := func(who string, conn *pgx.Conn, quotes bool) {
				t.Helper()
				var err error
				if harness.TakesData(test.write) {
					_, err = conn.PgConn().CopyFrom(t.Context(), strings.NewReader("1\n"), test.write)
				} else {
					err = try(t, conn, test.write)
				}
				failure := expectCode(t, who, err, "22P02")
				if all := fmt.Sprintf("%#v", failure); strings.Contains(all, "hush") != quotes || !strings.Contains(failure.Where, `view "v"`) {
					t.Errorf("%s: got %s", who, all)
				}
			}
			expect("a superuser", admin, true)
			expect("the owner", bob, true)
			expect("a writer", ann, false)
			harness.Run(t, bob, "GRANT SELECT ON words TO ann")
			expect("a reader", ann, true)
			harness.Run(t, bob, "CREATE POLICY p ON words USING (k < 5)")
			expect("a reader under a policy", ann, false)
		})
	}
}

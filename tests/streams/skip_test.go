//go:build peers

package streams

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

// dirtyRows returns CSV in which about one row in rarity has each kind of bad value.
func dirtyRows(r *rand.Rand, rows, rarity int, fatal string) string {
	var data strings.Builder
	bad := []string{"x,a,1.5\n", "1,\"too\nlong a text\",1\n", "1,a,y\n", "99999999999,a,z\n", "oops\n", "1,b," + strings.Repeat("é", 80) + "\n"}
	for i := range rows {
		if i == rows*3/4 {
			data.WriteString(fatal)
		}
		if pick := r.IntN(rarity); pick < len(bad) {
			data.WriteString(bad[pick])
		} else {
			fmt.Fprintf(&data, "%d,%s,%d.25\n", i, []string{"a", "", "D", `"b,c"`}[r.IntN(4)], r.IntN(100))
		}
	}
	return data.String()
}

// transcript returns the outcomes of a COPY and of the statements around it, with their notices.
func transcript(t *testing.T, url, data string, statements ...string) (lines []string) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		t.Fatal(err)
	}
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { lines = append(lines, notice.Message) }
	conn, err := pgconn.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	for _, statement := range statements {
		outcome, err := harness.Outcome(t.Context(), conn, statement, data, true)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, outcome...)
	}
	return lines
}

func TestCopySkipsTheRowsThatPostgresSkips(t *testing.T) {
	weir, postgres, r := harness.Serve(t, harness.Config{}).URL(), harness.Postgres(t), rand.New(rand.NewPCG(8, 1))
	for _, c := range []struct {
		options      string
		rows, rarity int
		fatal        string
	}{
		{"", 1, 1, ""}, {"", 40, 6, ""}, {"", 60000, 50, ""}, {", DEFAULT 'D', HEADER", 3000, 20, ""},
		{", LOG_VERBOSITY silent", 100, 20, ""}, {", LOG_VERBOSITY verbose", 60000, 900, ""},
		{", REJECT_LIMIT 10", 10, 6, ""}, {", REJECT_LIMIT 9", 10, 6, ""}, {", REJECT_LIMIT '300', LOG_VERBOSITY verbose", 60000, 900, ""},
		{", REJECT_LIMIT 0", 1, 1, ""}, {", REJECT_LIMIT x", 1, 1, ""}, {", REJECT_LIMIT", 1, 1, ""},
		{", LOG_VERBOSITY verbose", 60000, 900, ",a,1\n"}, {", LOG_VERBOSITY verbose", 100, 20, "1,a\n"}, {"", 100, 20, "x,a,1,2\n"},
	} {
		data := dirtyRows(r, c.rows, c.rarity, c.fatal)
		for _, kind := range []string{"STREAM", "TABLE"} {
			statements := []string{
				"CREATE " + kind + " s (n int NOT NULL, k varchar(5) DEFAULT 'none', x numeric)",
				"CREATE MATERIALIZED VIEW v AS SELECT k, count(*), sum(n) AS n, sum(x) AS x FROM s GROUP BY k",
				"COPY s FROM STDIN (FORMAT csv, ON_ERROR ignore" + c.options + ")",
				"SELECT * FROM v", "DROP MATERIALIZED VIEW v", "DROP " + kind + " s",
			}
			got := transcript(t, weir, data, statements...)
			for i := range statements {
				statements[i] = harness.ForPostgres(statements[i])
			}
			if want := transcript(t, postgres, data, statements...); !slices.Equal(got, want) {
				t.Errorf("%s, %+v: weir ends with\n%q\nPostgreSQL with\n%q", kind, c, got[max(0, len(got)-8):], want[max(0, len(want)-8):])
			}
		}
	}
}

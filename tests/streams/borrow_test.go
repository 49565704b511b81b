package streams

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// The text of a row lies in a buffer that the next rows overwrite, so whatever keeps it must copy it.
func TestKeptTextOutlivesItsBuffer(t *testing.T) {
	const copied, pipelined = 200_000, 3000
	queries := []string{
		"select word, max(note), count(*) from %s group by 1",
		"select substr(word, 2, 3), min(note), count(distinct note), max(array[word]) from %s group by 1",
		"select n / 1000, arg_min(word, n), arg_max(note, word || n), lastval(word), any_value(left(note, 1)), min(word) filter (where n %% 2 = 0) from %s group by 1",
	}
	server := harness.Serve(t, harness.Config{})
	conn := harness.Connect(t, server.URL())
	harness.Run(t, conn, "create stream s (n int, word text, note varchar); create table kept (n int, word text, note varchar)")
	for i, query := range queries {
		harness.Run(t, conn, fmt.Sprintf("create materialized view v%d (a, b, c) as "+query, i, "s"))
	}

	// There are enough words for the workers of the COPY to share a table.
	word := func(n int) string { return fmt.Sprintf("w%d-%s", n*7%150_001, strings.Repeat("x", n*7%150_001%30)) }
	note := func(n int) string { return fmt.Sprint("n", n%997) }
	var data strings.Builder
	for n := range copied {
		fmt.Fprintf(&data, "%d,%s,%s\n", n, word(n), note(n))
	}
	for _, relation := range []string{"s", "kept"} {
		if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data.String()), "copy "+relation+" from stdin csv"); err != nil {
			t.Fatal(err)
		}
		pipeline := new(pgx.Batch)
		for n := copied; n < copied+pipelined; n++ {
			pipeline.Queue("insert into "+relation+" values ($1, $2, $3)", n, word(n), note(n))
		}
		if err := conn.SendBatch(t.Context(), pipeline).Close(); err != nil {
			t.Fatal(err)
		}
	}
	for i, query := range queries {
		query = fmt.Sprintf(query, "kept")
		if harness.Run(t, conn, fmt.Sprintf("select * from v%d order by 1", i)) != harness.Run(t, conn, query+" order by 1") {
			t.Errorf("the view differs from %s", query)
		}
	}
}

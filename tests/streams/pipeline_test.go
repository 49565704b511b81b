package streams

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

// Small inserts in a row fold together, which nothing else in their transaction may notice.
func TestRunsOfSmallInserts(t *testing.T) {
	const (
		columns = " (serial int, k text, v int)"
		view    = "select k, count(*), sum(v), max(k), %s from %s where v is distinct from 3 group by k"
	)
	ours, theirs := harness.Connect(t, harness.Serve(t, harness.Config{}).URL()), harness.Connect(t, harness.Postgres(t))
	for _, name := range []string{"a", "b"} {
		harness.Run(t, ours, "create stream "+name+columns+"; create materialized view of_"+name+" as "+fmt.Sprintf(view, "lastval(serial)", name))
		harness.Run(t, theirs, "create table "+name+columns+"; create view of_"+name+" (k, n, s, m, l) as "+fmt.Sprintf(view, "max(serial)", name))
	}
	random, serial, long := rand.New(rand.NewPCG(1, 2)), 0, strings.Repeat("long", 20)
	key := func() any { return []any{nil, "", "short", long}[random.IntN(4)] }
	for range 120 {
		name, begin := []string{"a", "b"}[random.IntN(2)], "begin; savepoint p"
		rows := make([][]any, []int{1, 2, 5, 300}[random.IntN(4)])
		for i := range rows {
			serial++
			rows[i] = []any{serial, key(), random.IntN(5)}
		}
		read := "table of_a union all table of_b order by 1, 5"
		next := []string{read, read, "savepoint p", "release p; savepoint p", "rollback to p", "savepoint p; rollback to p", "commit; " + begin, "rollback; " + begin, "copy"}[random.IntN(9)]
		serial++
		data := strings.Repeat(fmt.Sprintf("%d,%s,1\n", serial, long), []int{1, 3000}[random.IntN(2)])
		var results []string
		for _, conn := range []*pgx.Conn{ours, theirs} {
			if conn.PgConn().TxStatus() == 'I' {
				harness.Run(t, conn, begin)
			}
			inserts := new(pgx.Batch)
			for _, row := range rows {
				inserts.Queue("insert into "+name+" values ($1, $2, $3)", row...)
			}
			if err := conn.SendBatch(t.Context(), inserts).Close(); err != nil {
				t.Fatal(err)
			}
			if next != "copy" {
				results = append(results, harness.Run(t, conn, next))
			} else if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data), "copy "+name+" from stdin csv"); err != nil {
				t.Fatal(err)
			}
		}
		if next == read && results[0] != results[1] {
			t.Fatalf("after row %d the views have\n%s\nand PostgreSQL's\n%s", serial, results[0], results[1])
		}
	}
}

func TestARefusedRowFailsItsOwnStatement(t *testing.T) {
	conn := harness.Connect(t, harness.Serve(t, harness.Config{}).URL())
	for i, query := range []string{
		"select count(*) from %s group by x * x", "select sum(x * x) from %s", "select count(*) from %s where x * x > 0",
		"select count(*) filter (where x * x > 0) from %s", "select vwap(x, x) from %s",
	} {
		stream := fmt.Sprint("s", i)
		harness.Run(t, conn, fmt.Sprintf("create stream %[1]s (x float8); create materialized view of_%[1]s as ", stream)+fmt.Sprintf(query, stream))
		inserts := new(pgx.Batch)
		for _, x := range []float64{1, 2, 3, 1e200, 4} {
			inserts.Queue("insert into "+stream+" values ($1)", x)
		}
		results := conn.SendBatch(t.Context(), inserts)
		for row := range 4 {
			_, err := results.Exec()
			if failure, _ := errors.AsType[*pgconn.PgError](err); row < 3 && err != nil || row == 3 && (failure == nil || failure.Code != "22003") {
				t.Errorf("%s: insert %d gives %v", query, row, err)
			}
		}
		_ = results.Close() // It repeats that error.
	}
}

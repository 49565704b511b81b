package streams

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

// COPY does not build text that nothing reads. Each reader must get its text all the same.
func TestTextReachesEveryKindOfReader(t *testing.T) {
	conn := harness.Connect(t, harness.Serve(t, harness.Config{}).URL())
	harness.Run(t, conn, `create table names (name text primary key); insert into names values ('a"b')`)
	for i, readers := range []string{
		`create materialized view $_v as select count(*) from $ where word = 'a"b'`,
		`create materialized view $_v as select count(*) filter (where word = 'a"b') from $`,
		`create materialized view $_v as select count(*) from $ join names on name = word`,
		`create stream $_d as select word from $; create materialized view $_v as select count(*) from $_d where word = 'a"b'`,
		`create stream $_d as select max(word) as w from $ window close when n > 0; create materialized view $_v as select count(*) from $_d where w = 'a"b'`,
		`create materialized view $_v as select count(*) from (select unread as w from $ where n < 0 union all select word from $) u where w = 'a"b'`,
	} {
		stream := fmt.Sprint("s", i)
		harness.Run(t, conn, strings.ReplaceAll("create stream $ (n int, unread text, word text); "+readers, "$", stream))
		data := strings.Repeat(`"a""b",1,"x""y"`+"\n,2,\n", 20_000)
		if _, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data), "copy "+stream+" (word, n, unread) from stdin csv"); err != nil {
			t.Fatal(err)
		}
		if got := harness.Run(t, conn, "table "+stream+"_v"); got != "20000" {
			t.Errorf("%s: %s rows have their text", readers, got)
		}
	}
}

func TestUnreadTextIsStillChecked(t *testing.T) {
	ours, theirs := harness.Connect(t, harness.Serve(t, harness.Config{}).URL()), harness.Connect(t, harness.Postgres(t))
	for i, c := range []struct{ column, format, data string }{
		{"text", "csv", "1,\"a\xff\"\n"},
		{"text", "csv", "1," + strings.Repeat("é", 100) + "\xc3\n"},
		{"text", "text", "1\ta\\xff\n"},
		{"varchar(2)", "csv", "1,\"a\"\"b\"\n"},
		{"text not null", "csv", "1,\n"},
		{"text check (n > 1)", "csv", "1,\"a\"\"b\"\n"},
	} {
		harness.Run(t, ours, fmt.Sprintf("create stream s%d (n int, unread %s)", i, c.column))
		harness.Run(t, theirs, fmt.Sprintf("create table s%d (n int, unread %s)", i, c.column))
		refusal := func(conn *pgconn.PgConn) string {
			_, err := conn.CopyFrom(t.Context(), strings.NewReader(c.data), fmt.Sprintf("copy s%d from stdin (format %s)", i, c.format))
			failure, ok := errors.AsType[*pgconn.PgError](err)
			if !ok {
				t.Fatalf("%+q gives %v", c, err)
			}
			return failure.Code + " " + failure.Detail
		}
		if got, want := refusal(ours.PgConn()), refusal(theirs.PgConn()); got != want {
			t.Errorf("%+q gives %s, and in PostgreSQL %s", c, got, want)
		}
	}
}

package streams

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/tests/harness"
)

func TestViewsErrorNamesViewAndLine(t *testing.T) {
	conn := harness.Connect(t, harness.Serve(t, harness.Config{}).URL())
	harness.Run(t, conn, `create stream s (n int);
		create materialized view total as select count(*) from s;
		create materialized view shares as select sum(100 / n) from s`)
	// The larger COPY goes to workers.
	for _, good := range []int{2, 300_000} {
		data := strings.Repeat("1\n", good) + "0\n1\n0\n"
		_, err := conn.PgConn().CopyFrom(t.Context(), strings.NewReader(data), "copy s from stdin")
		want := fmt.Sprintf("materialized view \"shares\"\nCOPY s, line %d: \"0\"", good+1)
		if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != "22012" || failure.Where != want {
			t.Errorf("got %#v, want the context %q", err, want)
		}
	}
	if rows := harness.Run(t, conn, "select * from total"); rows != "0" {
		t.Errorf("the failures left %s rows", rows)
	}
}

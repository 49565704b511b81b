package exec

import (
	"context"
	"testing"
	"time"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// FuzzQuery checks that whatever is planned also runs, without a panic, to
// batches of the promised shape.
func FuzzQuery(f *testing.F) {
	for _, seed := range []string{
		"SELECT DISTINCT ON (v) big, v FROM big FULL JOIN small s USING (id) ORDER BY v, id DESC LIMIT 3",
		"SELECT v, grouping(v), sum(id), (SELECT max(id) FROM small WHERE id = v) FROM big GROUP BY ROLLUP (v) HAVING count(*) > 1",
		"SELECT lag(v) OVER w, sum(v) OVER (w RANGE 2 PRECEDING EXCLUDE TIES) FROM big WINDOW w AS (PARTITION BY v ORDER BY id)",
		"WITH RECURSIVE r (i) AS (SELECT 1 UNION SELECT i % 5 + 1 FROM r) SELECT * FROM r, LATERAL generate_series(1, i) g",
		"SELECT id FROM big b WHERE v IN (TABLE small) AND NOT EXISTS (SELECT FROM small WHERE id = b.id) EXCEPT ALL VALUES (3)",
		"EXPLAIN ANALYZE SELECT unnest(ARRAY(SELECT id FROM big WHERE id > s.id)), (id, 1) <> ALL (TABLE big) FROM small s",
	} {
		f.Add(seed)
	}
	store := numberedStore(30)
	f.Fuzz(func(t *testing.T, text string) {
		statements, err := parser.Parse(text)
		if err != nil || len(statements) == 0 {
			return
		}
		p, err := plan.Build(statements[0], &plan.Context{Scope: store.catalog.Scope([]string{"public"})})
		if err != nil || p.Writes {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		_ = store.each(ctx, New(p, &expr.Env{Format: types.DefaultFormat(), Context: ctx}), func(batch *types.Batch) {
			for i, column := range p.Columns {
				if got := batch.Columns[i]; got.Len() != batch.Len || got.Type.Class() != column.Type.Class() {
					t.Fatalf("column %d has %d values of type %s, in %d rows of type %s", i, got.Len(), got.Type, batch.Len, column.Type)
				}
			}
		})
		if store.open != 0 {
			t.Fatalf("%d scans are left open", store.open)
		}
	})
}

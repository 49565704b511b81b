package exec

import (
	"context"
	"errors"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// numberedStore has the table big, whose row i is (i, i % 10), and the keyless small.
func numberedStore(n int) *memoryStore {
	store := newMemoryStore()
	store.define(catalog.Table, "big", "id v", 1)
	store.define(catalog.Table, "small", "id", 0)
	rows := make([][]int64, n)
	for i := range rows {
		rows[i] = []int64{int64(i), int64(i % 10)}
	}
	store.fill("big", rows)
	store.fill("small", [][]int64{{3}, {5}, {null}, {5}})
	return store
}

func TestRowsRead(t *testing.T) {
	const n = 50000
	store := numberedStore(n)
	for text, most := range map[string]int{
		"SELECT v FROM big WHERE id = 7":                                                      1,
		"SELECT v FROM big WHERE id IN (7, 8, 7)":                                             2,
		"SELECT v FROM (SELECT id AS k, v + 1 AS v FROM big) s WHERE k = 7":                   1,
		"SELECT v FROM small JOIN big USING (id)":                                             6,
		"SELECT v FROM big RIGHT JOIN small USING (id)":                                       6,
		"SELECT v FROM big WHERE id IN (SELECT id FROM small)":                                6 + types.BatchRows,
		"SELECT (SELECT v FROM big WHERE id = small.id) FROM small":                           7,
		"SELECT (SELECT count(*) FROM big WHERE v = small.id) FROM small":                     n + 4,
		"SELECT (SELECT (SELECT sum(v) FROM big)::int + small.id) FROM small":                 n + 4,
		"WITH b AS (SELECT v FROM big) SELECT max(v) FROM b UNION SELECT min(v) FROM b":       n,
		"SELECT a.v FROM big a JOIN big b USING (id) LIMIT 5":                                 2 * types.BatchRows,
		"SELECT v FROM big ORDER BY id LIMIT 5":                                               types.BatchRows,
		"SELECT v FROM big JOIN (SELECT * FROM small WHERE id > 9) nothing ON v = nothing.id": 4,
	} {
		store.read = 0
		if store.rows(t, store.prepare(t, text, &expr.Env{})); store.read > most {
			t.Errorf("%s reads %d rows, and should read at most %d", text, store.read, most)
		}
	}
}

func TestPreparedLookupAllocatesNothing(t *testing.T) {
	store, key := numberedStore(100), expr.Int(types.Int8, 0).Value
	lookup := store.prepare(t, "SELECT v FROM big WHERE id = $1", &expr.Env{Params: []*types.Vector{key}})
	var got int64
	consume := func(batch *types.Batch) { got = batch.Columns[0].Ints[0] }
	allocations := testing.AllocsPerRun(50, func() {
		key.Ints[0]++
		if err := store.each(t.Context(), lookup, consume); err != nil || got != key.Ints[0]%10 {
			t.Fatalf("key %d gives %d, %v", key.Ints[0], got, err)
		}
	})
	if allocations > 0 {
		t.Errorf("a lookup makes %v allocations", allocations)
	}
}

// Each query would run for ever, or nearly, and yields no row meanwhile.
func TestCancellation(t *testing.T) {
	store, reason := numberedStore(50000), errors.New("canceled by the test")
	for _, text := range []string{
		"SELECT count(*) FROM generate_series(1, 1e15::int8)",
		"SELECT count(*) FROM big a, big b, big c",
		"SELECT count(*) FROM big a WHERE v > ALL (SELECT v - 10 FROM big)",
		"WITH RECURSIVE r AS (SELECT 1 UNION ALL SELECT * FROM r) SELECT count(*) FROM r",
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		err := store.each(&countdown{Context: ctx, left: 200, expire: func() { cancel(reason) }}, store.prepare(t, text, &expr.Env{}), nil)
		if !errors.Is(err, reason) || store.open != 0 {
			t.Errorf("%s ends with %v, and %d scans open", text, err, store.open)
		}
	}
}

// A countdown is a context that expires after it has been checked so many times.
type countdown struct {
	context.Context
	left   int
	expire func()
}

func (c *countdown) Err() error {
	if c.left--; c.left == 0 {
		c.expire()
	}
	return c.Context.Err()
}

func TestStreamFailsOnlyWhenExecuted(t *testing.T) {
	store := newMemoryStore()
	store.define(catalog.Stream, "s", "x", 0)
	err := store.each(t.Context(), store.prepare(t, "SELECT x FROM s", &expr.Env{}), nil)
	if err == nil || sql.AsError(err).Code != sql.WrongObjectType || sql.AsError(err).Hint == "" {
		t.Errorf("reading a stream gives %v", err)
	}
}

func BenchmarkQueries(b *testing.B) {
	store := numberedStore(1_000_000)
	for name, text := range map[string]string{
		"lookup":     "SELECT v FROM big WHERE id = 7",
		"top":        "SELECT id FROM big ORDER BY id * 7919 % 1000003 DESC LIMIT 10",
		"sort":       "SELECT id FROM big ORDER BY id * 7919 % 1000003",
		"group":      "SELECT id % 10000, count(*), sum(v) FROM big GROUP BY 1",
		"join":       "SELECT sum(a.v + b.v) FROM big a JOIN big b ON a.id = b.id * 7919 % 1000003",
		"correlated": "SELECT sum((SELECT count(*) FROM small WHERE id = v)) FROM big",
		"running":    "SELECT sum(v) OVER (ORDER BY id) FROM big",
		"sliding":    "SELECT sum(v) OVER (ORDER BY id ROWS 1000 PRECEDING) FROM big",
	} {
		b.Run(name, func(b *testing.B) {
			executor := store.prepare(b, text, &expr.Env{})
			for b.Loop() {
				if err := store.each(b.Context(), executor, func(*types.Batch) {}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

package exec

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
)

// randomRows returns rows (k, id, v) in order. Some of v are NULL.
func randomRows(random *rand.Rand, n, keys int) (rows [][]int64) {
	for id := range n {
		rows = append(rows, []int64{int64(random.IntN(keys)), int64(id), int64(random.IntN(5)) + null})
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}

// modelJoin returns the ids of the pairs, by trying every one with equal keys.
func modelJoin(kind plan.JoinKind, left, right [][]int64) (pairs [][]int64) {
	byKey, matched := map[int64][][]int64{}, map[int64]bool{}
	for _, r := range right {
		byKey[r[0]] = append(byKey[r[0]], r)
	}
	for _, l := range left {
		found := false
		for _, r := range byKey[l[0]] {
			if l[2] != null && l[2] <= r[2] {
				if found, matched[r[1]] = true, true; kind != plan.Semi && kind != plan.Anti {
					pairs = append(pairs, []int64{l[1], r[1]})
				}
			}
		}
		if found && kind == plan.Semi || !found && kind != plan.Inner && kind != plan.Semi {
			pairs = append(pairs, []int64{l[1], null})
		}
	}
	for _, r := range right {
		if kind == plan.Full && !matched[r[1]] {
			pairs = append(pairs, []int64{null, r[1]})
		}
	}
	return pairs
}

// Each executor runs on tables of many sizes, so that it changes its build side
// and its use of indexes from one execution to the next.
func TestJoinsAgreeWithModel(t *testing.T) {
	const on = "l.k = r.k AND l.v <= r.v"
	queries := map[string]plan.JoinKind{
		"SELECT l.id, r.id FROM l LEFT JOIN r ON " + on + " LIMIT (SELECT 1e9)":                    plan.Left,
		"SELECT l.id, r.id FROM l JOIN r ON " + on:                                                 plan.Inner,
		"SELECT l.id, r.id FROM l LEFT JOIN r ON " + on:                                            plan.Left,
		"SELECT l.id, r.id FROM l FULL JOIN r ON " + on:                                            plan.Full,
		"SELECT l.id, s.id FROM l LEFT JOIN LATERAL (SELECT id FROM r WHERE " + on + ") s ON true": plan.Left,
		"SELECT id, NULL::int FROM l WHERE EXISTS (SELECT FROM r WHERE " + on + ")":                plan.Semi,
		"SELECT id, NULL::int FROM l WHERE NOT EXISTS (SELECT FROM r WHERE " + on + ")":            plan.Anti,
		"SELECT id, NULL::int FROM l WHERE (SELECT count(*) FROM r WHERE " + on + ") = 0":          plan.Anti,
		"SELECT id, NULL::int FROM l WHERE k IN (SELECT k FROM r WHERE r.k = l.k AND l.v <= r.v)":  plan.Semi,
	}
	sizes := []int{0, 1, 40, 300, 5000}
	for _, keyColumns := range []int{0, 2} {
		store := newMemoryStore()
		store.define(catalog.Table, "l", "k id v", keyColumns)
		store.define(catalog.Table, "r", "k id v", keyColumns)
		for text, kind := range queries {
			executor, random := store.prepare(t, text, &expr.Env{}), rand.New(rand.NewPCG(1, 2))
			for i := range len(sizes) * len(sizes) {
				m, n := sizes[i/len(sizes)], sizes[i%len(sizes)]
				keys := 1 + min(m, n)/3 + random.IntN(3)*max(m, n)/2
				left, right := randomRows(random, m, keys), randomRows(random, n, keys)
				store.fill("l", left)
				store.fill("r", right)
				got, want := store.rows(t, executor), modelJoin(kind, left, right)
				slices.SortFunc(got, slices.Compare)
				if slices.SortFunc(want, slices.Compare); !sameRows(got, want) {
					t.Fatalf("%s, with %d and %d rows and %d key columns: %d rows differ from the %d expected", text, m, n, keyColumns, len(got), len(want))
				}
			}
		}
	}
}

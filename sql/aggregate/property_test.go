package aggregate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// The columns of sampleRows. arrival is a row's number.
var (
	sampleKey, samplePart = column(0, types.Int4), column(1, types.Int4)
	arrival, integer      = column(2, types.Int8), column(3, types.Int8)
	real8, numeric        = column(4, types.Float8), column(5, types.Numeric)
	word, truth           = column(6, types.Text), column(7, types.Bool)
	sampleColumns         = []expr.Expr{sampleKey, samplePart, arrival, integer, real8, numeric, word, truth}
)

func sampleRows(t testing.TB, random *rand.Rand, n int) *types.Batch {
	t.Helper()
	rows := types.NewBatch(expr.TypesOf(sampleColumns)...)
	for ; rows.Len < n; rows.Len++ {
		texts := []string{
			fmt.Sprint(random.IntN(4)), fmt.Sprint(random.IntN(5)), fmt.Sprint(rows.Len),
			fmt.Sprint(random.Int64() >> (random.IntN(8) * 9) * int64(1-2*random.IntN(2))), fmt.Sprint(float64(random.IntN(400)) / 8),
			strconv.FormatFloat(random.NormFloat64(), 'f', 1+random.IntN(40)/30*random.IntN(25), 64),
			strings.Repeat("w", random.IntN(24)), fmt.Sprint(random.IntN(9) > 0),
		}
		if random.IntN(150) == 0 {
			texts[4] = []string{"NaN", "Infinity", "-Infinity"}[random.IntN(3)]
			texts[5] = texts[4]
		}
		for c, text := range texts {
			if c > 2 && random.IntN(6) == 0 {
				rows.Columns[c].AppendNull()
			} else if err := rows.Columns[c].AppendText(text, &testEnv.Format); err != nil {
				t.Fatal(err)
			}
		}
	}
	return rows
}

// sampleCalls has a call for each kind of state. Those that pick a row get the order of arrival, as on a table.
func sampleCalls(t testing.TB) (calls []*Call) {
	t.Helper()
	add := func(names string, args ...expr.Expr) {
		for name := range strings.FieldsSeq(names) {
			call := mustResolve(t, strings.TrimSuffix(name, "!"), args...)
			if call.Distinct = strings.HasSuffix(name, "!"); call.TakesArrival() {
				call.Args = append(call.Args, arrival)
			}
			calls = append(calls, call)
		}
	}
	for _, number := range []expr.Expr{integer, real8, numeric} {
		add("sum avg var_samp count! approx_count_distinct firstval lastval", number)
		add("sumif avgif", number, truth)
		add("vwap arg_min arg_max", number, integer)
		add("arg_max", word, number)
		add("approx_percentile", number, &expr.Const{Value: &types.Vector{Type: types.Float8.Type(), Floats: []float64{0.7}}})
	}
	add("min max bit_and bit_or bit_xor bit_xor! sum!", integer)
	add("min max count! approx_count_distinct firstval lastval", word)
	add("countif bool_and bool_or", truth)
	add("arg_min arg_max", real8, word)
	add("regr_sxx regr_syy regr_avgx covar_pop", real8, sampleKey)
	add("approx_top_k approx_top_k!", word, expr.Int(types.Int4, 3))
	return calls
}

func foldRows(t testing.TB, layout *Layout, rows *types.Batch, which []int32) *Table {
	t.Helper()
	table, some := layout.NewTable(), types.NewBatch(rows.Types()...)
	some.Gather(rows, which)
	if err := layout.NewFolder(testEnv).Fold(table, some); err != nil {
		t.Fatal(err)
	}
	return table
}

// recoded returns a table as it comes back from the journal.
func recoded(t testing.TB, table *Table) *Table {
	t.Helper()
	decoded := table.layout.NewTable()
	if err := decoded.Decode(table.Encode(nil, 0, int32(table.Len()))); err != nil {
		t.Fatal(err)
	}
	return decoded
}

// agree compares the groups of want with those of got. Floats may differ by their order of addition.
func agree(t *testing.T, calls []*Call, got, want map[string]string) {
	t.Helper()
	for key, row := range want {
		have := strings.Split(got[key], "|")
		for i, text := range strings.Split(row, "|")[:len(calls)] {
			x, _ := strconv.ParseFloat(text, 64)
			y, _ := strconv.ParseFloat(have[i], 64)
			if near := x != 0 && math.Abs(x-y) <= 1e-9*math.Abs(x) || math.Abs(x-y) < 1e-12 && y != x; text != have[i] && (!near || !calls[i].Type.Is(types.Float8)) {
				t.Fatalf("group %s: %s%v is %s, want %s", key, calls[i].Name, calls[i].Args, have[i], text)
			}
		}
	}
}

// A rollUp follows the groups of a finer table with combine, as a view on a view does.
type rollUp struct{ layout *Layout }

func newRollUp(t *testing.T, calls []*Call, stored, use Use) rollUp {
	t.Helper()
	var combined []*Call
	for i, source := range calls {
		call := mustResolve(t, "combine", &expr.Column{Index: 2 + i, T: source.Type})
		if err := call.Combine(source, stored, column(2+len(calls)+i, types.Bytea)); err != nil {
			t.Fatal(err)
		}
		combined = append(combined, call)
	}
	return rollUp{use.NewLayout([]expr.Expr{sampleKey}, combined)}
}

func (r rollUp) of(t *testing.T, fine *Table) *Table {
	t.Helper()
	rows, groups := types.NewBatch(fine.layout.ReadTypes()...), slices.DeleteFunc(Span(nil, 0, fine.Len()), fine.IsEmpty)
	for c, out := range rows.Columns {
		if err := fine.Read(groups, c, out, testEnv); err != nil {
			t.Fatal(err)
		}
	}
	return foldRows(t, r.layout, rows, Span(nil, 0, len(groups)))
}

func TestMaintainedAndCombinedStatesAgreeWithAQuery(t *testing.T) {
	for _, use := range []Use{Mergeable, Retractable} {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(use, "/", seed), func(t *testing.T) { checkMaintenance(t, use, rand.New(rand.NewPCG(seed, 7))) })
		}
	}
}

func checkMaintenance(t *testing.T, use Use, random *rand.Rand) {
	const steps, step = 12, 40
	calls, rows, keys := sampleCalls(t), sampleRows(t, random, steps*step), []expr.Expr{sampleKey, samplePart}
	layout, adHoc, followed := use.NewLayout(keys, calls), newRollUp(t, calls, use, Query), newRollUp(t, calls, use, Retractable)
	fine, coarse := layout.NewTable(), followed.layout.NewTable()
	var live []int32
	for first := 0; first < rows.Len; first += step {
		added := Span(nil, first, first+step)
		delta := foldRows(t, layout, rows, added)
		if live = append(live, added...); use == Retractable {
			random.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
			cut := random.IntN(len(live))
			removed := foldRows(t, layout, rows, live[cut:])
			removed.Negate()
			delta.Merge(removed)
			live = slices.Sorted(slices.Values(live[:cut]))
		}
		before := fine.Freeze()
		fine.Merge(recoded(t, delta))
		change := followed.of(t, before)
		change.Negate()
		change.Merge(followed.of(t, fine))
		coarse.Merge(recoded(t, change))

		agree(t, calls, dump(t, fine), dump(t, foldRows(t, NewLayout(keys, calls), rows, live)))
		want := dump(t, foldRows(t, NewLayout(keys[:1], calls), rows, live))
		agree(t, calls, dump(t, adHoc.of(t, fine)), want)
		agree(t, calls, dump(t, coarse), want)
	}
}

func TestADeltaHoldsOnlyItsOwnElementsAndSizeCountsThemAll(t *testing.T) {
	const rows = 50_000
	count := mustResolve(t, "count", arrival)
	count.Distinct = true
	batch := sampleRows(t, rand.New(rand.NewPCG(1, 1)), rows)
	for _, call := range []*Call{count, mustResolve(t, "max", arrival), mustResolve(t, "approx_top_k", arrival, expr.Int(types.Int4, 1))} {
		layout := Retractable.NewLayout([]expr.Expr{sampleKey}, []*Call{call})
		table := foldRows(t, layout, batch, Span(nil, 0, rows))
		full := table.Size()
		if bytes := full - table.Index.Size(); bytes < 16*rows || bytes > 100*rows {
			t.Errorf("%s: %d values take %d bytes", call.Name, rows, bytes)
		}
		delta := foldRows(t, layout, batch, []int32{7})
		if delta.Negate(); len(delta.Encode(nil, 0, 1)) > 64 {
			t.Errorf("%s: one row's delta has %d bytes", call.Name, len(delta.Encode(nil, 0, 1)))
		}
		if table.Clear(Span(nil, 0, table.Len())); table.Size() > full-16*rows {
			t.Errorf("%s: the size goes from %d only to %d", call.Name, full, table.Size())
		}
	}
}

func FuzzDecodeStates(f *testing.F) {
	calls, rows := sampleCalls(f), sampleRows(f, rand.New(rand.NewPCG(5, 6)), 9)
	var layouts []*Layout
	for _, call := range calls {
		for _, use := range []Use{Mergeable, Retractable} {
			layout := use.NewLayout([]expr.Expr{sampleKey}, []*Call{call})
			f.Add(uint8(len(layouts)), foldRows(f, layout, rows, Span(nil, 0, rows.Len)).Encode(nil, 0, 1))
			layouts = append(layouts, layout)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		layout := layouts[int(which)%len(layouts)]
		decoded, merged := layout.NewTable(), layout.NewTable()
		if decoded.Decode(data) == nil {
			merged.Merge(decoded)
			merged.Merge(decoded)
			if merged.Len() > decoded.Len() || len(merged.Encode(nil, 0, int32(merged.Len()))) < merged.Len() {
				t.Errorf("%d groups became %d", decoded.Len(), merged.Len())
			}
		}
	})
}

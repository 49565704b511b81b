package aggregate

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

var testEnv = &expr.Env{Format: types.Format{Zone: time.UTC, ExtraFloatDigits: 1}}

func mustResolve(t testing.TB, name string, args ...expr.Expr) *Call {
	t.Helper()
	call, err := Resolve(name, args)
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func column(index int, kind types.Kind) expr.Expr { return &expr.Column{Index: index, T: kind.Type()} }

// dump returns each group's printed aggregates by its printed key.
func dump(t testing.TB, table *Table) map[string]string {
	t.Helper()
	groups := Span(nil, 0, table.Len())
	keys, values := make([]string, len(groups)), make([]string, len(groups))
	for c, typ := range table.layout.Types() {
		out := types.NewVector(typ)
		if err := table.Read(groups, c, out, testEnv); err != nil {
			t.Fatal(err)
		}
		into := values
		if c < table.layout.KeyColumns() {
			into = keys
		}
		for i := range groups {
			if out.IsNull(i) {
				into[i] += "NULL|"
			} else {
				into[i] += string(out.Text(nil, i, &testEnv.Format)) + "|"
			}
		}
	}
	result := map[string]string{}
	for i, key := range keys {
		if _, twice := result[key]; twice {
			t.Fatalf("two groups have the key %s", key)
		}
		result[key] = values[i]
	}
	return result
}

type modelGroup struct {
	rows, sum int64
	greatest  string
}

type model map[string]modelGroup

func (m model) dump() map[string]string {
	result := map[string]string{}
	for key, g := range m {
		result[key] = fmt.Sprintf("%d|%d|%s|", g.rows, g.sum, g.greatest)
	}
	return result
}

// randomRows returns (text key, bigint key, integer, text) rows, and adds them to m.
func randomRows(random *rand.Rand, m model) *types.Batch {
	batch := types.NewBatch(types.Text.Type(), types.Int8.Type(), types.Int4.Type(), types.Text.Type())
	for batch.Len = 0; batch.Len < 1+random.IntN(3000); batch.Len++ {
		key := "NULL|"
		if text := strings.Repeat("ab", 20)[random.IntN(2):][:random.IntN(20)]; random.IntN(9) > 0 {
			batch.Columns[0].AppendString(text)
			key = text + "|"
		} else {
			batch.Columns[0].AppendNull()
		}
		if number := []int64{0, math.MinInt64, math.MinInt64 + 1, random.Int64N(2000)}[min(3, random.IntN(30))]; random.IntN(9) > 0 {
			batch.Columns[1].AppendInt(number)
			key += fmt.Sprint(number, "|")
		} else {
			batch.Columns[1].AppendNull()
			key += "NULL|"
		}
		value, word := random.Int64N(2000)-1000, fmt.Sprint(random.IntN(1000))
		batch.Columns[2].AppendInt(value)
		batch.Columns[3].AppendString(word)
		m[key] = modelGroup{m[key].rows + 1, m[key].sum + value, max(m[key].greatest, word)}
	}
	return batch
}

func TestMergedTablesMatchAModelAndFrozenOnesStayPut(t *testing.T) {
	layout := NewLayout([]expr.Expr{column(0, types.Text), column(1, types.Int8)},
		[]*Call{mustResolve(t, "count"), mustResolve(t, "sum", column(2, types.Int4)), mustResolve(t, "max", column(3, types.Text))})
	random := rand.New(rand.NewPCG(1, 2))
	total, delta, decoded, folder, want := layout.NewTable(), layout.NewTable(), layout.NewTable(), layout.NewFolder(testEnv), model{}
	frozen := map[*Table]map[string]string{}
	for step := range 600 {
		delta.Reset()
		decoded.Reset()
		if err := folder.Fold(delta, randomRows(random, want)); err != nil {
			t.Fatal(err)
		}
		if err := decoded.Decode(delta.Encode(nil, 0, int32(delta.Len()))); err != nil {
			t.Fatal(err)
		}
		total.Merge(decoded)
		if step%100 == 0 {
			frozen[total.Freeze()] = want.dump()
		}
	}
	frozen[total] = want.dump()
	for table, then := range frozen {
		if !maps.Equal(dump(t, table), then) {
			t.Errorf("the table of %d groups differs from the model", len(then))
		}
		found := 0
		for _, group := range table.Match(total, Span(nil, 0, total.Len()), nil, false) {
			found += int(types.BoolInt(group >= 0))
		}
		if found != len(then) {
			t.Errorf("a table of %d groups finds %d keys", len(then), found)
		}
	}
}

func TestEqualKeysShareAGroupAndKeepTheFirstSpelling(t *testing.T) {
	for _, test := range []struct {
		kind   types.Kind
		inputs []string
		want   map[string]string
	}{
		{types.Float8, []string{"-0", "0", "NaN", "-NaN", "1"}, map[string]string{"-0|": "2|", "NaN|": "2|", "1|": "1|"}},
		{types.Numeric, []string{"1.50", "1.5", "15"}, map[string]string{"1.50|": "2|", "15|": "1|"}},
		{types.Interval, []string{"24 hours", "1 day"}, map[string]string{"24:00:00|": "2|"}},
		{types.Timestamp, []string{"-infinity", "infinity", "-infinity"}, map[string]string{"-infinity|": "2|", "infinity|": "1|"}},
	} {
		batch := types.NewBatch(test.kind.Type())
		for _, text := range test.inputs {
			if err := batch.Columns[0].AppendText(text, &testEnv.Format); err != nil {
				t.Fatal(err)
			}
			batch.Len++
		}
		layout := NewLayout([]expr.Expr{column(0, test.kind)}, []*Call{mustResolve(t, "count")})
		table := layout.NewTable()
		if err := layout.NewFolder(testEnv).Fold(table, batch); err != nil {
			t.Fatal(err)
		}
		if got := dump(t, table); !maps.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.kind.Type(), got, test.want)
		}
	}
}

func TestABigintProbeDoesNotFindANullInteger(t *testing.T) {
	null := types.NewVector(types.Int4.Type())
	null.AppendNull()
	index := NewIndex([]types.Type{null.Type})
	index.Insert([]*types.Vector{null}, 1, nil)
	probe := &types.Vector{Type: types.Int8.Type(), Ints: []int64{math.MinInt64 + 1}}
	if got := index.Find([]*types.Vector{probe}, 1, nil); got[0] != -1 {
		t.Errorf("found group %d", got[0])
	}
}

func FuzzDecode(f *testing.F) {
	layout := NewLayout([]expr.Expr{column(0, types.Text), column(1, types.Int8)}, []*Call{mustResolve(f, "max", column(3, types.Text))})
	table := layout.NewTable()
	if err := layout.NewFolder(testEnv).Fold(table, randomRows(rand.New(rand.NewPCG(3, 4)), model{})); err != nil {
		f.Fatal(err)
	}
	f.Add(table.Encode(nil, 0, 8))
	f.Fuzz(func(t *testing.T, data []byte) {
		decoded, merged := layout.NewTable(), layout.NewTable()
		if decoded.Decode(data) != nil {
			return
		}
		if merged.Merge(decoded); merged.Len() > decoded.Len() {
			t.Errorf("%d groups became %d", decoded.Len(), merged.Len())
		}
	})
}

func BenchmarkFold(b *testing.B) {
	price := column(1, types.Float8)
	layout := NewLayout([]expr.Expr{column(0, types.Int4)}, []*Call{mustResolve(b, "count"),
		mustResolve(b, "min", price), mustResolve(b, "max", price), mustResolve(b, "sum", price), mustResolve(b, "max", column(2, types.Timestamp))})
	for _, groups := range []int64{10_000, 1_000_000} {
		batches := make([]*types.Batch, 2500)
		for i := range batches {
			batches[i] = types.NewBatch(types.Int4.Type(), types.Float8.Type(), types.Timestamp.Type())
			for batch := batches[i]; batch.Len < types.BatchRows; batch.Len++ {
				batch.Columns[0].AppendInt(rand.Int64N(groups))
				batch.Columns[1].AppendFloat(rand.Float64())
				batch.Columns[2].AppendInt(rand.Int64())
			}
		}
		b.Run(fmt.Sprint(groups), func(b *testing.B) {
			for b.Loop() {
				table, folder := layout.NewTable(), layout.NewFolder(testEnv)
				for _, batch := range batches {
					if err := folder.Fold(table, batch); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(batches)*types.BatchRows), "ns/row")
		})
	}
}

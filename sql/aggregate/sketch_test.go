package aggregate

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func TestClonesOfATallyChangeApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tallies, models := []*tally{new(tally)}, []map[item]int64{{}}
	for step := range 200_000 {
		which := random.IntN(len(tallies))
		if step%40_000 == 39_999 {
			tallies, models = append(tallies, tallies[which].clone().(*tally)), append(models, maps.Clone(models[which]))
		}
		value, count := textItem(fmt.Sprint(9_985_000+random.IntN(30_000)), hashSeed), int64(1-2*random.IntN(2))
		tallies[which].add(value, count)
		if models[which][value] += count; models[which][value] == 0 {
			delete(models[which], value)
		}
	}
	for i, counts := range tallies {
		if !maps.Equal(maps.Collect(counts.all), models[i]) || counts.len != len(models[i]) {
			t.Errorf("tally %d has %d items, and differs from its model of %d", i, counts.len, len(models[i]))
		}
	}
}

// Codes are stored, so these must hold in every process and release.
func TestCodesAreStable(t *testing.T) {
	got := [...]uint32{codeOf(item{word: 0}), codeOf(textItem("weir", 0)), codeOf(textItem("a longer text", 0))}
	if want := [...]uint32{0xe220a801, 0xfcb79b01, 0x7a22f441}; got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}

func TestWordsThatAreHeldBackCountAsIfAdded(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for _, values := range []uint64{5, 100, 3000, 1 << 40} {
		counts, model := new(tally), map[item]int64{}
		for step := range 20_000 {
			word := random.Uint64N(values)
			counts.addLater(word)
			if model[item{word: word}]++; step%997 != 0 {
				continue
			}
			if settled := counts.clone().(*tally); settled.len != len(model) || !maps.Equal(maps.Collect(settled.all), model) {
				t.Fatalf("%d rows of %d values: %d are counted, want %d", step+1, values, settled.len, len(model))
			}
		}
	}
}

func TestDistinctSketchesMeetTheirStandardError(t *testing.T) {
	const trials = 30
	for _, n := range []int{1, 100, maxCodes, maxCodes + 50, 10_000, 40_000, 300_000} {
		squares := 0.0
		for trial := range trials {
			var sketch, copied distinctSketch
			for i := range n {
				sketch.add(codeOf(item{word: uint64(trial*n + i)}))
			}
			for code := range sketch.all {
				if code == denseCode {
					copied.makeDense()
				} else {
					copied.add(code)
				}
			}
			if copied.estimate() != sketch.estimate() {
				t.Fatalf("%d values: the sketch gives %d, and its codes %d", n, sketch.estimate(), copied.estimate())
			}
			miss := float64(sketch.estimate())/float64(n) - 1
			squares += miss * miss
		}
		if standard := math.Sqrt(squares / trials); standard > 0.01 {
			t.Errorf("%d values: the standard error is %.4f", n, standard)
		}
	}
}

func TestABucketIsWithinOnePercentOfItsValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := []float64{0, math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 100_000 {
		values = append(values, math.Float64frombits(random.Uint64()), math.Float64frombits(random.Uint64()>>(12+random.IntN(52))))
	}
	for _, x := range values {
		if got := math.Float64frombits(bucketOf(x)); math.IsNaN(got) != math.IsNaN(x) || math.IsInf(got, 0) != math.IsInf(x, 0) || math.Abs(got/x-1) > 0.01 {
			t.Fatalf("the bucket of %g is %g", x, got)
		}
	}
}

func TestTopValuesAreFoundAmongManyRareOnesInBoundedMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	layout := Mergeable.NewLayout([]expr.Expr{expr.Bool(true)}, []*Call{mustResolve(t, "approx_top_k", column(0, types.Int8), expr.Int(types.Int4, 3))})
	total := layout.NewTable()
	for range 100 {
		rows := types.NewBatch(types.Int8.Type())
		for ; rows.Len < types.BatchRows; rows.Len++ {
			value := 1000 + random.Int64N(1<<40)
			if draw := random.IntN(200); draw < 6 {
				value = []int64{7, 7, 7, 8, 8, 9}[draw]
			}
			rows.Columns[0].AppendInt(value)
		}
		total.Merge(foldRows(t, layout, rows, Span(nil, 0, rows.Len)))
	}
	if got := dump(t, total)["t|"]; got != "{7,8,9}|" || total.Size() > 100<<10 {
		t.Errorf("got %s in %d bytes", got, total.Size())
	}
}

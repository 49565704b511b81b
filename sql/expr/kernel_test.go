package expr

import (
	"math"
	"slices"
	"testing"

	"github.com/weirdb/weir/sql/types"
)

// spoil puts values that no kernel could work with under the NULLs of v.
func spoil(v *types.Vector, round int) {
	for i := range v.Len() {
		if !v.IsNull(i) {
			continue
		}
		switch v.Type.Class() {
		case types.Ints:
			v.Ints[i] = []int64{0, math.MinInt64, math.MaxInt64 - 1}[round%3]
		case types.Floats:
			v.Floats[i] = []float64{0, -1e308, math.NaN()}[round%3]
		case types.Strings:
			v.Strings[i] = []string{"", "\xff\\(", `{"`}[round%3]
		case types.Decimals:
			v.Decimals[i] = []decimal{{}, types.DecimalInf(-1), types.DecimalNaN()}[round%3]
		case types.Spans:
			v.Spans[i] = types.Span{Micros: math.MinInt64, Months: math.MaxInt32}
		}
	}
}

// checkBatch draws rows that succeed alone, and checks that a batch of them, with
// rubbish under its NULLs, gives the same results each time it is evaluated.
func checkBatch(t *testing.T, name string, s sampler, typeNames []string) {
	env := testEnv(t)
	var columns []Expr
	for i, typeName := range typeNames {
		columns = append(columns, &Column{Index: i, T: parseSlot(typeName).Type})
	}
	e, err := trial{name: name}.bind(columns)
	if err != nil {
		return
	}
	batch := types.NewBatch(TypesOf(columns)...)
	var want []string
	for i := range 24 {
		row := types.NewBatch(TypesOf(columns)...)
		row.Len = 1
		for k, arg := range s.arguments(typeNames) {
			if i == k+1 {
				arg.text = "NULL"
			}
			arg.appendTo(t, row.Columns[k], env)
		}
		if result, err := Compile(e, env).Eval(row); err == nil {
			batch.AppendRange(row, 0, 1)
			want = append(want, texts(result, env)...)
		}
	}
	evaluator := Compile(e, env)
	for round := range 3 {
		for _, column := range batch.Columns {
			spoil(column, round)
		}
		if result, err := evaluator.Eval(batch); err != nil {
			t.Errorf("%s %v: %v", e, typeNames, err)
		} else if got := texts(result, env); !slices.Equal(got, want) {
			t.Errorf("%s %v:\n got %q\nwant %q", e, typeNames, got, want)
		}
	}
	batch.Reset()
	if result, err := evaluator.Eval(batch); err != nil || result.Len() != 0 {
		t.Errorf("%s %v of no rows: %v, %v", e, typeNames, result, err)
	}
}

func TestFunctionsAgreeOnBatchesAndRows(t *testing.T) {
	for _, f := range Functions() {
		s := newSampler(f)
		if typeNames, ok := s.types(); ok && f.Volatility < Stable && !f.Set {
			checkBatch(t, f.Name, s, typeNames)
		}
	}
}

func TestCastsAgreeOnBatchesAndRows(t *testing.T) {
	for from := range samples {
		for to := range samples {
			checkBatch(t, "::"+to, newSampler(notFunction), []string{from})
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	typer, env := new(Typer), &Env{Format: types.DefaultFormat()}
	batch := types.NewBatch(types.Int4.Type(), types.Float8.Type(), types.Timestamptz.Type(), types.Numeric.Type(), types.Text.Type())
	var c []Expr
	for i, column := range batch.Columns {
		c = append(c, &Column{Index: i, T: column.Type})
	}
	for batch.Len = 0; batch.Len < types.BatchRows; batch.Len++ {
		x := int64(batch.Len) * 7919 % 1000
		batch.Columns[0].AppendInt(x)
		batch.Columns[1].AppendFloat(float64(x) / 8)
		batch.Columns[2].AppendInt(x * 987_654_321)
		batch.Columns[3].AppendDecimal(types.NewDecimal(x, 2))
		batch.Columns[4].AppendString(`{"user": 17, "page": "/home"}`[:29-x%2])
	}
	call := func(name string, args ...Expr) Expr { return must(typer.Call(name, args))(b) }
	small := call("<", c[0], Int(types.Int4, 500))
	for name, e := range map[string]Expr{
		"compare":    small,
		"and":        And(small, call(">", c[1], Literal("10", 0))),
		"add":        call("+", c[0], c[0]),
		"remainder":  call("%", c[0], Int(types.Int4, 7)),
		"float":      call("*", c[1], c[1]),
		"numeric":    call("*", c[3], c[3]),
		"cast":       must(typer.Coerce(c[1], types.Int4.Type(), Explicit))(b),
		"to_date":    must(typer.Coerce(c[2], types.Date.Type(), Explicit))(b),
		"in":         must(typer.In(c[0], []Expr{Int(types.Int4, 1), Int(types.Int4, 5), Int(types.Int4, 9)}, false))(b),
		"case":       must(typer.Case(nil, []When{{small, call("+", c[0], c[0])}}, c[0]))(b),
		"date_trunc": call("date_trunc", Text("minute"), c[2]),
		"month":      call("date_trunc", Text("month"), c[2]),
		"date_bin":   call("date_bin", Literal("5 min", 0), c[2], Literal("2000-01-01", 0)),
		"extract":    call("extract", Text("hour"), c[2]),
		"shift":      call("+", c[2], Literal("1 hour", 0)),
		"round":      call("round", c[3], Int(types.Int4, 1)),
		"like":       call("~~", c[4], Text("%home%")),
		"concat":     call("||", c[4], c[4]),
		"ln":         call("ln", call("+", c[1], Literal("1", 0))),
	} {
		b.Run(name, func(b *testing.B) {
			evaluator := Compile(must(Fold(e))(b), env)
			for b.Loop() {
				must(evaluator.Eval(batch))(b)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*batch.Len), "ns/row")
		})
	}
}

package expr

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// intBatch returns one column of integers.
func intBatch(t *testing.T, values string) *types.Batch {
	batch := types.NewBatch(types.Int4.Type())
	for text := range strings.FieldsSeq(values) {
		sample{text: text}.appendTo(t, batch.Columns[0], testEnv(t))
		batch.Len++
	}
	return batch
}

func evalToText(evaluator Evaluator, batch *types.Batch) string {
	result, err := evaluator.Eval(batch)
	if err != nil {
		return string(sql.AsError(err).Code)
	}
	return strings.Join(texts(result, &Env{Format: plainFormat}), " ")
}

func TestForms(t *testing.T) {
	typer, x, null := new(Typer), column(0, "int4"), Null(types.Type{})
	ok := func(e Expr, err error) Expr { return must(e, err)(t) }
	call := func(name string, args ...Expr) Expr { return ok(typer.Call(name, args)) }
	n, row := integerConst, func(fields ...Expr) Expr { return NewRow(fields, nil) }
	isZero, inverse := call("=", x, n(0)), call("/", n(10), x)
	var many []Expr
	for i := range int64(50) {
		many = append(many, n(5*i))
	}
	for _, c := range []struct {
		e    Expr
		want string
	}{
		{inverse, "22012"},
		{ok(typer.Case(nil, []When{{isZero, n(-1)}}, inverse)), "-1 5 NULL 2"},
		{ok(typer.Case(nil, []When{{isZero, null}, {call(">", inverse, n(2)), literal("big")}}, literal("small"))), "NULL big small small"},
		{ok(typer.Case(call("+", x, n(1)), []When{{n(3), inverse}, {n(6), x}}, nil)), "NULL 5 NULL 5"},
		{ok(typer.Case(nil, []When{{Bool(false), call("/", n(1), n(0))}}, x)), "0 2 NULL 5"},
		{Or(isZero, call("=", inverse, n(5))), "t t NULL f"},
		{And(Not(isZero), call("=", inverse, n(5))), "f t NULL f"},
		{And(isZero, Bool(false)), "f f f f"},
		{Or(isZero, IsNull(x, false), call("=", inverse, n(2))), "t f t t"},
		{call("coalesce", call("nullif", x, n(2)), inverse, n(7)), "0 5 7 5"},
		{call("/", n(10), call("nullif", x, n(0))), "NULL 5 NULL 2"},
		{ok(typer.Between(call("+", x, n(1)), n(2), n(3), false, false)), "f t NULL f"},
		{ok(typer.Between(x, n(3), n(1), true, true)), "t f NULL t"},
		{ok(typer.In(x, []Expr{n(2), n(5)}, false)), "f t NULL t"},
		{ok(typer.In(x, []Expr{n(2), null}, true)), "NULL f NULL NULL"},
		{ok(typer.In(x, many, false)), "t f NULL t"},
		{ok(typer.In(x, []Expr{ok(Number("2.0")), ok(Number("2.5")), call("*", x, x)}, false)), "t t NULL f"},
		{ok(typer.Quantify("=", x, literal("{}"), false)), "f f f f"},
		{ok(typer.Quantify(">", x, literal("{1,2}"), true)), "f f NULL t"},
		{ok(typer.Quantify("<", x, literal("{1,NULL}"), false)), "t NULL NULL NULL"},
		{ok(typer.IsDistinct(x, n(2), false)), "t f t t"},
		{ok(typer.IsTruth(isZero, "FALSE", true)), "t f t f"},
		{ok(typer.Operator("<=", row(x, n(1)), row(n(2), n(0)))), "t f NULL f"},
		{ok(typer.Operator("=", row(x, n(1)), row(n(2), n(0)))), "f f f f"},
		{IsNull(row(x, n(1)), true), "t t f t"},
		{ok(typer.Subscript(ok(typer.Array([]Expr{n(7), inverse}, types.Type{})), n(1))), "22012"},
		{ok(typer.Subscript(ok(typer.Array([]Expr{n(7), x}, types.Type{})), x)), "NULL 2 NULL NULL"},
		{ok(typer.Slice(ok(typer.Array([]Expr{n(7), n(8), n(9)}, types.Type{})), x, nil)), "{7,8,9} {8,9} NULL {}"},
	} {
		for _, e := range []Expr{c.e, ok(Fold(c.e))} {
			if got := evalToText(Compile(e, testEnv(t)), intBatch(t, "0 2 NULL 5")); got != c.want {
				t.Errorf("%s: got %s, want %s", e, got, c.want)
			}
		}
	}
}

func TestEvaluatorFollowsItsParameters(t *testing.T) {
	env := testEnv(t)
	evaluator := Compile(&Param{T: types.Int4.Type()}, env)
	for _, c := range []struct{ param, rows, want string }{
		{"1", "0 0 0", "1 1 1"}, {"1", "0 0", "1 1"}, {"1", "0 0 0 0", "1 1 1 1"},
		{"2", "0 0", "2 2"}, {"2", "0 0 0", "2 2 2"}, {"NULL", "0 0", "NULL NULL"}, {"2", "0 0", "2 2"}, {"2", "", ""},
	} {
		env.Params = intBatch(t, c.param).Columns
		if got := evalToText(evaluator, intBatch(t, c.rows)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestHotExpressionsDoNotAllocate(t *testing.T) {
	typer, x, batch := new(Typer), column(0, "int4"), intBatch(t, "0 2 NULL 5")
	sum := must(typer.Operator("+", x, integerConst(1)))(t)
	e := must(typer.Case(nil, []When{{must(typer.In(x, []Expr{integerConst(2), integerConst(3)}, false))(t), sum}}, x))(t)
	evaluator := Compile(must(Fold(e))(t), testEnv(t))
	if n := testing.AllocsPerRun(10, func() { must(evaluator.Eval(batch))(t) }); n > 0 {
		t.Errorf("%v allocations for a batch", n)
	}
}

type counter struct {
	Sequences
	last int64
}

func (c *counter) Next(uint32) (int64, error) { c.last++; return c.last, nil }

func TestEffectsHappenOnceForTheRowsThatAsk(t *testing.T) {
	typer, env := new(Typer), &Env{Sequences: new(counter)}
	next := must(typer.Call("nextval", []Expr{Int(types.RegClass, 1)}))(t)
	once := must(typer.Call("nullif", []Expr{next, integerConst(0)}))(t)
	e := must(Fold(must(typer.Call("coalesce", []Expr{column(0, "int4"), once}))(t)))(t)
	if got, want := evalToText(Compile(e, env), intBatch(t, "NULL 7 NULL")), "1 7 2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSeriesComesInBatches(t *testing.T) {
	const rows = 2*types.BatchRows + 1
	call := must(new(Typer).Call("generate_series", []Expr{integerConst(1), integerConst(rows)}))(t)
	set := CompileSet(call.(*Call), testEnv(t))
	must(0, errors.Join(set.Load(OneRow), set.Start(0)))(t)
	var sum int64
	for batch := must(set.Next())(t); batch != nil; batch = must(set.Next())(t) {
		if batch.Len > types.BatchRows {
			t.Fatalf("a batch of %d rows", batch.Len)
		}
		for _, x := range batch.Columns[0].Ints {
			sum += x
		}
	}
	if sum != rows*(rows+1)/2 {
		t.Errorf("the sum is %d", sum)
	}
}

func TestSleepEndsWhenCanceled(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	go cancel(sql.Errorf(sql.QueryCanceled, "canceled"))
	e := must(new(Typer).Call("pg_sleep", []Expr{integerConst(3600)}))(t)
	if got := evalToText(Compile(e, &Env{Context: ctx}), OneRow); got != "57014" {
		t.Errorf("got %s", got)
	}
}

// TestOwnResults covers what PostgreSQL cannot be asked: time_bucket, and weir's limits.
func TestOwnResults(t *testing.T) {
	text, span := func(s string) sample { return sample{"text", s} }, func(s string) sample { return sample{"interval", s} }
	huge, moment := sample{"int4", "2147483647"}, sample{"timestamptz", "2024-11-03 05:40+00"}
	for _, c := range []struct {
		trial
		want string
	}{
		{trial{"time_bucket", []sample{span("15 min"), moment}}, "timestamptz ¦ 2024-11-03 01:30:00-04"},
		{trial{"time_bucket", []sample{span("1 day"), moment}}, "timestamptz ¦ 2024-11-02 20:00:00-04"},
		{trial{"time_bucket", []sample{span("1 day"), moment, text(testZone)}}, "timestamptz ¦ 2024-11-03 00:00:00-04"},
		{trial{"time_bucket", []sample{span("1 hour"), moment, text(testZone)}}, "timestamptz ¦ 2024-11-03 01:00:00-04"},
		{trial{"time_bucket", []sample{span("1 week"), {"date", "2024-11-03"}}}, "date ¦ 2024-10-28"},
		{trial{"time_bucket", []sample{span("3 months"), {"timestamp", "1999-11-03"}}}, "timestamp ¦ 1999-10-01 00:00:00"},
		{trial{"time_bucket", []sample{span("1 month 1 day"), moment}}, "ERROR 0A000"},
		{trial{"time_bucket", []sample{span("0"), moment}}, "ERROR 22008"},
		{trial{"repeat", []sample{text("x"), {"int4", "268435457"}}}, "ERROR 54000"},
		{trial{"lpad", []sample{text("x"), huge}}, "ERROR 54000"},
		{trial{"format", []sample{text("%*s"), huge, text("x")}}, "ERROR 54000"},
		{trial{"array_fill", []sample{text("x"), {"int4[]", "{2147483647}"}}}, "ERROR 54000"},
		{trial{"array_fill", []sample{text(strings.Repeat("x", 1<<20)), {"int4[]", "{1000}"}}}, "ERROR 54000"},
		{trial{"array_fill", []sample{text("x"), {"int4[]", "{2,2}"}}}, "ERROR 0A000"},
		{trial{"~", []sample{text("aa"), text(`(a)\1`)}}, "ERROR 0A000"},
		{trial{"~", []sample{text("ab"), text(`a(?=b)`)}}, "ERROR 0A000"},
	} {
		if got := c.run(t, testEnv(t)); got != c.want {
			t.Errorf("%.100s: got %s, want %s", c.sql(), got, c.want)
		}
	}
}

func TestTimeOrderedUUIDsAscend(t *testing.T) {
	ids := must(Compile(must(new(Typer).Call("uuidv7", nil))(t), testEnv(t)).Eval(&types.Batch{Len: 1000}))(t).Strings
	for i, id := range ids[1:] {
		if version, _ := uuidVersion(id); version != 7 || id <= ids[i] {
			t.Fatalf("%x follows %x", id, ids[i])
		}
	}
}

func TestResultsOfABatchAreBounded(t *testing.T) {
	r := new(Row)
	for range sql.MaxComputedBytes / sql.MaxValueBytes {
		must(0, r.charge(sql.MaxValueBytes))(t)
	}
	if err := r.charge(1); err == nil || sql.AsError(err).Code != sql.ProgramLimitExceeded {
		t.Errorf("got %v", err)
	}
}

package expr

import (
	"fmt"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

func column(index int, typeName string) Expr {
	return &Column{Index: index, T: parseSlot(typeName).Type}
}
func integerConst(x int64) Expr { return Int(types.Int4, x) }
func literal(text string) Expr  { return Literal(text, 0) }

func outcomeOf(e Expr, err error) string {
	if err != nil {
		return string(sql.AsError(err).Code)
	}
	return e.Type().String()
}

func TestOverloadResolution(t *testing.T) {
	for _, c := range []struct {
		name string
		args []string
		want string
	}{
		{"+", []string{"int2", "int8"}, "bigint"},
		{"+", []string{"float4", "int4"}, "double precision"},
		{"+", []string{"numeric", "float4"}, "double precision"},
		{"+", []string{"int4", "numeric"}, "numeric"},
		{"+", []string{"unknown", "unknown"}, "42725"},
		{"+", []string{"date", "unknown"}, "42725"},
		{"+", []string{"timestamp", "unknown"}, "timestamp without time zone"},
		{"-", []string{"timestamp", "unknown"}, "interval"},
		{"-", []string{"date", "timestamptz"}, "interval"},
		{"^", []string{"int4", "int4"}, "double precision"},
		{"=", []string{"int4", "text"}, "42883"},
		{"=", []string{"json", "json"}, "42883"},
		{"||", []string{"unknown", "unknown"}, "text"},
		{"||", []string{"unknown", "int4"}, "text"},
		{"||", []string{"int4", "int4"}, "42883"},
		{"||", []string{"int4[]", "int8"}, "bigint[]"},
		{"||", []string{"int4[]", "unknown"}, "integer[]"},
		{"||", []string{"varchar", "bpchar"}, "text"},
		{"round", []string{"int4"}, "double precision"},
		{"round", []string{"int4", "int4"}, "numeric"},
		{"round", []string{"float8", "int4"}, "42883"},
		{"date_trunc", []string{"unknown", "date"}, "timestamp with time zone"},
		{"date_trunc", []string{"unknown", "unknown"}, "42725"},
		{"length", []string{"unknown"}, "integer"},
		{"to_json", []string{"unknown"}, "42804"},
		{"coalesce", []string{"int4", "numeric", "unknown"}, "numeric"},
		{"coalesce", []string{"int4", "text"}, "42804"},
		{"coalesce", []string{"date", "time"}, "42846"},
		{"nullif", []string{"int4", "numeric"}, "numeric"},
		{"greatest", []string{"unknown", "unknown"}, "text"},
		{"date", []string{"timestamptz"}, "date"},
		{"jsonb_path_query", []string{"jsonb", "unknown"}, "0A000"},
		{"no_such_function", nil, "42883"},
	} {
		var args []Expr
		for _, name := range c.args {
			args = append(args, Null(parseSlot(name).Type))
		}
		if got := outcomeOf(new(Typer).Call(c.name, args)); got != c.want {
			t.Errorf("%s%v: got %s, want %s", c.name, c.args, got, c.want)
		}
	}
}

func TestParametersTakeTheirTypeFromUse(t *testing.T) {
	typer := new(Typer)
	param := func(n int) Expr { return must(typer.Param(n))(t) }
	early := param(1)
	must(typer.Operator("=", column(0, "int8"), param(1)))(t)
	must(typer.Quantify("=", column(0, "varchar"), param(2), false))(t)
	must(typer.Assign("c", param(4), must(types.Lookup("varchar", []int32{3}, false))(t)))(t)
	if got, want := fmt.Sprint(typer.Params), "[bigint text[] unknown character varying]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := outcomeOf(early, typer.CheckParams()); got != "42P18" {
		t.Errorf("an unused parameter gives %s", got)
	}
	if got := outcomeOf(typer.Known(early)); got != "42P08" {
		t.Errorf("a second type gives %s", got)
	}
}

func TestNamedArguments(t *testing.T) {
	e := must(new(Typer).Call("make_interval", []Expr{integerConst(1), integerConst(5), integerConst(3)}, "mins", "days"))(t)
	if got, want := must(Fold(e))(t).String(), "'1 year 3 days 00:05:00'::interval"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAssignmentRefusesWhatACastCuts(t *testing.T) {
	short := must(types.Lookup("varchar", []int32{2}, false))(t)
	if got := outcomeOf(Fold(must(new(Typer).Assign("c", literal("abc"), short))(t))); got != "22001" {
		t.Errorf("assignment gives %s", got)
	}
	if got := must(Fold(must(new(Typer).Coerce(literal("abc"), short, Explicit))(t)))(t).String(); got != "'ab'::character varying(2)" {
		t.Errorf("the cast gives %s", got)
	}
}

func TestVolatility(t *testing.T) {
	for _, c := range []struct {
		name string
		args []Expr
		want Volatility
	}{
		{"date_trunc", []Expr{literal("day"), column(0, "timestamp")}, Immutable},
		{"date_trunc", []Expr{literal("day"), column(0, "timestamptz")}, Zoned},
		{"date_trunc", []Expr{literal("day"), column(0, "timestamptz"), literal("UTC")}, Zoned},
		{"<", []Expr{column(0, "date"), column(1, "timestamptz")}, Zoned},
		{"concat", []Expr{column(0, "int4")}, Immutable},
		{"concat", []Expr{column(0, "timestamptz")}, Zoned},
		{"age", []Expr{column(0, "timestamp")}, Stable},
		{"current_date", nil, Stable},
		{"random", nil, Volatile},
	} {
		if e := must(new(Typer).Call(c.name, c.args))(t); VolatilityOf(e) != c.want {
			t.Errorf("%s is %s, want %s", e, VolatilityOf(e), c.want)
		}
	}
}

func TestNestedFormsStaySmall(t *testing.T) {
	const levels = 60
	e := column(0, "int4")
	for range levels {
		e = must(new(Typer).Call("nullif", []Expr{e, integerConst(0)}))(t)
	}
	nodes := 0
	Walk(e, func(Expr) bool { nodes++; return nodes < 1000 })
	if nodes > 10*levels || len(e.String()) > 100*levels {
		t.Errorf("%d levels make %d nodes", levels, nodes)
	}
}

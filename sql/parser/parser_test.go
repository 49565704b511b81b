package parser

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func mustParse(tb testing.TB, text string) ast.Statement {
	tb.Helper()
	statements, err := Parse(text)
	if err != nil {
		tb.Fatalf("%.80s: %v", text, err)
	}
	return statements[len(statements)-1]
}

func TestNesting(t *testing.T) {
	for _, c := range []struct{ before, open, middle, close string }{
		{"select ", "(", "1", ")"},
		{"select ", "- ", "a", ""},
		{"select ", "not ", "a", ""},
		{"select ", "", "1", " + 1"},
		{"select ", "", "a", "::int"},
		{"select ", "", "a", " is null"},
		{"select ", "", "a", " not in (select)"},
		{"select ", "", "a", "[1]"},
		{"select ", "f(", "", ")"},
		{"select ", "f() over (order by ", "1", ")"},
		{"select ", "substring(a for ", "1", ")"},
		{"select ", "a similar to (", "b", ") escape c"},
		{"select ", "(a or b and ", "c", ")"},
		{"select ", "case when a then ", "1", " end"},
		{"select array", "[", "1", "]"},
		{"select ", "(select ", "1", ")"},
		{"", "(", "select", ")"},
		{"", "", "select", " union select"},
		{"", "with a as (", "select", ") select"},
		{"", "with a as (", "select", ") delete from t"},
		{"select group by ", "grouping sets (", "a", ")"},
		{"select from ", "(select from ", "t", ") s"},
		{"select from ", "(", "a cross join b", ")"},
		{"select from ", "t join ", "t", " on true"},
		{"select from ", "", "t", ", t"},
	} {
		nested := func(n int) string {
			return c.before + strings.Repeat(c.open, n) + c.middle + strings.Repeat(c.close, n)
		}
		for _, n := range []int{150, 240, 330, 495, 990, sql.MaxNesting + 1, 20_000} {
			statements, err := Parse(nested(n))
			switch {
			case err == nil && (n > sql.MaxNesting || depth(statements[0]) > sql.MaxNesting):
				t.Errorf("%s: %d levels are accepted, as a tree of depth %d", nested(2), n, depth(statements[0]))
			case err != nil && (n == 150 || sql.AsError(err).Code != sql.StatementTooComplex):
				t.Errorf("%s: %d levels: %v", nested(2), n, err)
			}
		}
	}
}

func TestLongListsStayFlat(t *testing.T) {
	const n = 10_000
	for _, c := range []struct{ before, item, after string }{
		{"select ", "a = $1 or ", "b"},
		{"select ", "a between $1 and 2 and ", "b"},
		{"select ", "not a and $1 or ", "b"},
		{"select a in (", "$1, ", "0)"},
		{"select array[", "$1, ", "0]"},
		{"select case ", "when a then $1 ", "end"},
		{"insert into t values ", "(now(), $1::int), ", "(1, 2)"},
	} {
		statement, params := mustParse(t, c.before+strings.Repeat(c.item, n)+c.after), 0
		ast.Walk(statement, func(node ast.Node) bool {
			if _, ok := node.(*ast.Param); ok {
				params++
			}
			return true
		})
		if params != n || depth(statement) > 6 {
			t.Errorf("%s: %d of %d items, at depth %d", c.item, params, n, depth(statement))
		}
	}
}

func TestTokenLimit(t *testing.T) {
	rows := strings.Repeat("(1),", sql.MaxStatementTokens/4) + "(1)"
	if _, err := Parse("values " + rows); err == nil || sql.AsError(err).Code != sql.ProgramLimitExceeded {
		t.Errorf("got %v", err)
	}
	if got := mustParse(t, "insert into t values "+rows).(*ast.Insert).Literals.Len(); got != sql.MaxStatementTokens/4+1 {
		t.Errorf("got %d rows of literals", got)
	}
}

func TestLongChainsKeepTheirGrouping(t *testing.T) {
	for n := maxChainTerms - 2; n < maxChainTerms+3; n++ {
		conjunction := strings.Repeat("a and ", n) + "b"
		want := "(" + strings.Repeat("("+conjunction+") or ", n) + "c)"
		if got := grouping(strings.Repeat(conjunction+" or ", n) + "c"); got != want {
			t.Errorf("%d terms: got %s", n, got)
		}
	}
}

func TestPositions(t *testing.T) {
	const text = "/* é */ select t.a + f($1), -2, b::int is null, case when c then 1 end from t join u on d not in (3)"
	var got []string
	ast.Walk(mustParse(t, text), func(node ast.Node) bool {
		l := lexer{source: text, offset: node.Position() - 1}
		token := l.next()
		got = append(got, text[token.start:token.end])
		return true
	})
	if want := strings.Fields("select select + t f $1 - is :: b case c 1 join t u not d 3"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStatementsKeepTheirText(t *testing.T) {
	view := mustParse(t, "select 1; /* a */ create materialized view v as (select 1) /* b */ limit 2 with data -- c\n;").(*ast.CreateView)
	if view.SQL() != "create materialized view v as (select 1) /* b */ limit 2 with data" || view.Query.SQL() != "(select 1) /* b */ limit 2" {
		t.Errorf("got %q around %q", view.SQL(), view.Query.SQL())
	}
	if got := mustParse(t, " insert into t values (1), (2) ; ").SQL(); got != "insert into t values (1), (2)" {
		t.Errorf("got %q", got)
	}
}

// The names are those that PostgreSQL 18 gives.
func TestColumnNames(t *testing.T) {
	for input, want := range map[string]string{
		"1": "?column?", "true": "?column?", "t.a": "a", "a::text": "a", "1::integer::text": "text", "-a": "?column?",
		"date '2027-01-04'": "date", "trim(a)": "btrim", "extract(day from a)": "extract", "a at time zone 'UTC'": "timezone",
		"current_timestamp(3)": "current_timestamp", "case when a then b end": "case", "case when a then b else c end": "c",
		"(select a as b)": "b", "(select 1)::text": "?column?", "exists (select)": "exists", "array[1]": "array",
		"(1, 2)": "row", "a[1]": "a", "(a).b": "b", `a collate "C"`: "a",
	} {
		e, err := ParseExpr(input)
		if err != nil || ast.ColumnName(e) != want {
			t.Errorf("%s: got %q, %v; want %q", input, ast.ColumnName(e), err, want)
		}
	}
}

func TestQuoteIdent(t *testing.T) {
	for name, want := range map[string]string{
		"a_1": "a_1", "name": "name", "select": `"select"`, "time": `"time"`, "left": `"left"`, "aBc": `"aBc"`,
		"1a": `"1a"`, "": `""`, `a"b`: `"a""b"`, "é": `"é"`, "a$": `"a$"`,
	} {
		if got := QuoteIdent(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestLongNamesAreCutBetweenCharacters(t *testing.T) {
	for _, quote := range []string{"", `"`} {
		e, err := ParseExpr(quote + strings.Repeat("é", 40) + quote)
		if err != nil || ast.ColumnName(e) != strings.Repeat("é", 31) {
			t.Errorf("got %q, %v", ast.ColumnName(e), err)
		}
	}
}

func TestNextStatement(t *testing.T) {
	const script = "-- a;\n; select ';', $$;$$, (;) /* ; */;\ncopy t from stdin;\nit's data\n\\.\n end -- b"
	var got []string
	for start, end := NextStatement(script, 0); start < len(script); start, end = NextStatement(script, end) {
		if got = append(got, script[start:end]); strings.HasPrefix(script[start:], "copy") {
			end += strings.Index(script[end:], "\\.") + 2
		}
	}
	if want := []string{"select ';', $$;$$, (;) /* ; */;", "copy t from stdin;", "end -- b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func literalInsert(rows int) string {
	var text strings.Builder
	text.WriteString("INSERT INTO bid_stream VALUES ")
	for i := range rows {
		fmt.Fprintf(&text, "(%d, %d, '2027-01-04 09:00:00'::timestamp, %d.25, 'item %d'),", i*7919%10000, -i, i%500, i)
	}
	return strings.TrimSuffix(text.String(), ",")
}

func TestLiteralRowsAllocateNothingPerCell(t *testing.T) {
	text := literalInsert(1000)
	if allocations := testing.AllocsPerRun(20, func() { mustParse(t, text) }); allocations > 100 {
		t.Errorf("%v allocations for 5000 cells", allocations)
	}
}

func BenchmarkLiteralRows(b *testing.B) {
	for name, text := range map[string]string{
		"plain": strings.ReplaceAll(literalInsert(1000), "::timestamp", ""),
		"casts": literalInsert(1000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mustParse(b, text)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/5000, "ns/cell")
		})
	}
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string]string{
		"commit": "COMMIT",
		"insert": "INSERT INTO bid_stream VALUES (1, 71, '2027-01-04 09:00:00', 120)",
		"lookup": "SELECT bids, high FROM bid_stats WHERE item_id = 2",
		"join":   "SELECT i.name, coalesce(s.bids, 0) AS bids FROM item i LEFT JOIN bid_stats s ON s.item_id = i.item_id ORDER BY 1 LIMIT 5",
		"in":     "SELECT a IN (" + strings.Repeat("1, ", 100_000) + "1)",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustParse(b, text)
			}
		})
	}
}

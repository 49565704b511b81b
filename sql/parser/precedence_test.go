package parser

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql/parser/ast"
)

// Random expressions are strings of operators with hardly any parentheses.
var (
	randomPrefixes = []string{"-", "+", "~", "not"}
	randomSuffixes = []string{
		"is null", "is not true", "notnull", "::flag", "in (a, b)", "not in (select c)", "= any (array[a])",
		"+ all (array[b])", "like any (array[c])", "at local",
	}
	randomInfixes = []string{
		"or", "and", "=", "<", "<>", "+", "-", "*", "/", "%", "^", "||", "#", "like", "not ilike", "similar to",
		"like a escape", "between a and", "not between symmetric b + c and", "is distinct from", "at time zone",
	}
)

func randomExpression(random *rand.Rand, operators int) string {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	var words []string
	for i := range operators + 1 {
		if i > 0 {
			words = append(words, pick(randomInfixes))
		}
		for random.IntN(5) == 0 {
			words = append(words, pick(randomPrefixes))
		}
		if operators > 1 && random.IntN(12) == 0 {
			words = append(words, "("+randomExpression(random, operators/2)+")")
		} else {
			words = append(words, pick([]string{"a", "b", "c"}))
		}
		for random.IntN(5) == 0 {
			words = append(words, pick(randomSuffixes))
		}
	}
	return strings.Join(words, " ")
}

// grouped prints a random expression with parentheses around every operator.
func grouped(e ast.Expr) string {
	all := func(separator string, exprs ...ast.Expr) string {
		var parts []string
		for _, e := range exprs {
			parts = append(parts, grouped(e))
		}
		return strings.Join(parts, separator)
	}
	when := func(condition bool, word string) string { return map[bool]string{true: word}[condition] }
	var text string
	switch e := e.(type) {
	case nil:
		return ""
	case *ast.ColumnRef:
		return e.Name
	case *ast.Array:
		return "array[" + all(", ", e.Elements...) + "]"
	case *ast.Call:
		return e.Name + "(" + all(", ", e.Args...) + ")"
	case *ast.Operator:
		text = all(" "+e.Name+" ", e.Left, e.Right)
	case *ast.And:
		text = all(" and ", e.Args...)
	case *ast.Or:
		text = all(" or ", e.Args...)
	case *ast.Not:
		text = "not " + grouped(e.Arg)
	case *ast.Cast:
		text = grouped(e.Arg) + "::" + e.Type.Name
	case *ast.Is:
		text = grouped(e.Arg) + " is " + when(e.Not, "not ") + []string{"null", "true"}[e.Test]
	case *ast.IsDistinct:
		text = all(" is distinct from ", e.Left, e.Right)
	case *ast.In:
		text = grouped(e.Arg) + " in (" + all(", ", e.List...) + ")"
	case *ast.Between:
		text = grouped(e.Arg) + when(e.Not, " not") + " between " + when(e.Symmetric, "symmetric ") + all(" and ", e.Low, e.High)
	case *ast.Quantified:
		text = grouped(e.Left) + " in (select c)"
		if e.Query == nil {
			text = fmt.Sprintf("%s %s %s(%s)", grouped(e.Left), e.Operator, when(e.All, "all")+when(!e.All, "any"), grouped(e.Array))
		}
	}
	return "(" + strings.TrimSpace(text) + ")"
}

func grouping(input string) string {
	statements, err := Parse("select " + input)
	if err != nil {
		return verdict("select " + input)
	}
	return grouped(statements[0].(*ast.Select).Body.(*ast.SelectCore).Targets[0].Expr)
}

// booleanAlgebra gives every operator a meaning on booleans, so that any
// grouping has valid types. Its transaction is never committed.
const booleanAlgebra = `
	begin;
	create domain flag as boolean;
	create function unary(boolean) returns boolean language sql return true;
	create function binary_(boolean, boolean) returns boolean language sql return true;
	do $$ declare name text; begin
		foreach name in array '{-,+,~}'::text[] loop
			execute format('create operator %s (function = unary, rightarg = boolean)', name);
		end loop;
		foreach name in array '{+,-,*,/,%,^,||,#,~,~~,!~~*}'::text[] loop
			execute format('create operator %s (function = binary_, leftarg = boolean, rightarg = boolean)', name);
		end loop;
		foreach name in array '{timezone,like_escape,similar_to_escape}'::text[] loop
			execute format('create function pg_catalog.%s(boolean) returns boolean language sql return true', name);
			execute format('create function pg_catalog.%s(boolean, boolean) returns boolean language sql return true', name);
		end loop;
	end $$;
	create table operands (a boolean, b boolean, c boolean);
	savepoint clean;`

// postgresTree returns the tree that PostgreSQL stores for an expression,
// without the field that records whether a call had special syntax.
func postgresTree(t *testing.T, conn *pgconn.PgConn, input string) string {
	t.Helper()
	results, err := conn.Exec(t.Context(), `create view probe as select `+input+` as x from operands;
		select regexp_replace(ev_action::text, ':funcformat \d', '', 'g') from pg_rewrite where ev_class = 'probe'::regclass;
		rollback to clean`).ReadAll()
	if err != nil {
		t.Fatalf("%s: %v", input, err)
	}
	return string(results[1].Rows[0][0])
}

// postgresGrouping returns PostgreSQL's error, or else our grouping if it agrees.
func postgresGrouping(t *testing.T, grammar, algebra *pgconn.PgConn, input string) string {
	t.Helper()
	if problem := postgresVerdict(t, grammar, "select "+input); problem != valid {
		return problem
	}
	ours := grouping(input)
	if verdict("select "+input) != valid || postgresTree(t, algebra, ours) != postgresTree(t, algebra, input) {
		return "another grouping"
	}
	return ours
}

func TestPrecedence(t *testing.T) {
	const path = "testdata/precedence"
	if *postgresURL != "" {
		grammar, algebra := connect(t), connect(t)
		if _, err := algebra.Exec(t.Context(), booleanAlgebra).ReadAll(); err != nil {
			t.Fatal(err)
		}
		checkGolden(t, path, *update, func(input string) string { return postgresGrouping(t, grammar, algebra, input) })
		random := rand.New(rand.NewPCG(*randomSeed, 0))
		for range *randomCases {
			input := randomExpression(random, 1+random.IntN(5))
			if got, want := grouping(input), postgresGrouping(t, grammar, algebra, input); got != want {
				t.Errorf("%s\n got: %s\nwant: %s", input, got, want)
			}
		}
	}
	checkGolden(t, path, false, grouping)
}

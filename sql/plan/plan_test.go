package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// sampleCatalog has the table t and the stream s, each with k text, x integer and y integer.
func sampleCatalog() *catalog.Catalog {
	cat := catalog.New()
	for name, kind := range map[string]catalog.Kind{"t": catalog.Table, "s": catalog.Stream} {
		relation := &catalog.Relation{Schema: catalog.PublicSchema, Name: name, Kind: kind, Columns: []catalog.Column{
			{ID: 1, Name: "k", Type: types.Text.Type()}, {ID: 2, Name: "x", Type: types.Int4.Type()}, {ID: 3, Name: "y", Type: types.Int4.Type()},
		}}
		relation.ID, cat = cat.NewID()
		cat = cat.Put(relation)
	}
	return cat
}

var publicPath = []string{"public"}

func parseSelect(t testing.TB, text string) *ast.Select {
	t.Helper()
	statements, err := parser.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return statements[0].(*ast.Select)
}

func TestParameterTypes(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT $1":                                         "[text]",
		"SELECT k FROM t WHERE x = $1 LIMIT $2":             "[integer bigint]",
		"SELECT k FROM t WHERE k = ANY ($1)":                "[text[]]",
		"SELECT $1 UNION SELECT x FROM t":                   "[integer]",
		"SELECT $1 IN (SELECT x FROM t)":                    "[integer]",
		"SELECT * FROM (VALUES ($1), (1.5)) v":              "[numeric]",
		"SELECT sum(x) OVER (ROWS $1 PRECEDING) FROM t":     "[bigint]",
		"SELECT string_agg(k, $1) FILTER (WHERE $2) FROM t": "[text boolean]",
	} {
		p, err := Build(parseSelect(t, text), &Context{Scope: sampleCatalog().Scope(publicPath)})
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := fmt.Sprint(p.Params); got != want {
			t.Errorf("%s has parameters %s, want %s", text, got, want)
		}
	}
}

func TestOriginsAndDependencies(t *testing.T) {
	scope := sampleCatalog().RecordingScope(publicPath)
	const text = "WITH w AS (SELECT y AS z FROM t) SELECT z, z + 1 FROM w NATURAL JOIN (SELECT 1 FROM t JOIN t u USING (k)) j"
	p, err := Build(parseSelect(t, text), &Context{Scope: scope})
	if err != nil {
		t.Fatal(err)
	}
	binding := scope.Source(text, "UTC", 0).Bindings[0]
	if p.Columns[0].Origin != (Origin{binding.Relation, 3}) || p.Columns[1].Origin != (Origin{}) {
		t.Errorf("the columns are %v", p.Columns)
	}
	if used := binding.UsedColumns(); !slices.Equal(used, []catalog.ColumnID{1, 3}) {
		t.Errorf("the query uses the columns %v", used)
	}
}

func TestAuthorize(t *testing.T) {
	refuse := func(relation *catalog.Relation, privilege string, _ *catalog.Relation) error {
		return sql.Errorf(sql.InsufficientPrivilege, "no %s on %s", privilege, relation.Name)
	}
	_, err := Build(parseSelect(t, "SELECT EXISTS (TABLE t)"), &Context{Scope: sampleCatalog().Scope(publicPath), Authorize: refuse})
	if err == nil || err.Error() != "no SELECT on t" {
		t.Errorf("the error is %v", err)
	}
}

func TestBindView(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT k, sum(x) / count(*), sum(x) FROM s WHERE y > 1 + 1 GROUP BY k HAVING min(y) < 9": "(s.y > 2) [s.k] [sum count min] (min < 9) [0] [1 2] [1]",
		"SELECT DISTINCT x + y FROM s": "<nil> [#0] [] <nil> [0]",
		"SELECT count(*) FROM s":       "<nil> [] [count] <nil> [0]",
	} {
		view, err := BindView(parseSelect(t, text), &Context{Scope: sampleCatalog().Scope(publicPath)})
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		var calls []string
		for _, call := range view.Calls {
			calls = append(calls, call.Name)
		}
		var condition expr.Expr
		if filter, ok := view.Input.(*Filter); ok {
			condition = expr.And(filter.Conditions...)
		}
		got := fmt.Sprint(condition, view.Keys, calls, view.Having)
		for _, out := range view.Outputs {
			got += fmt.Sprint(" ", expr.ColumnsOf(out))
		}
		if got != want {
			t.Errorf("%s is bound as %s, want %s", text, got, want)
		}
	}
}

func TestBindViewRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"SELECT k FROM s":                                  "must aggregate",
		"SELECT count(*) FROM s, s AS other":               "two streams",
		"SELECT count(*) FROM t LEFT JOIN s USING (k)":     "optional side",
		"SELECT count(*) FROM s WHERE x IN (SELECT 1)":     "a subquery",
		"SELECT count(*) FROM s WHERE random() < 0.5":      "random()",
		"SELECT count(*), now() FROM s":                    "now()",
		"SELECT array_agg(x) FROM s":                       "keeps every value",
		"SELECT k FROM s GROUP BY ROLLUP (k)":              "GROUPING SETS",
		"SELECT k FROM s GROUP BY k ORDER BY k":            "ORDER BY",
		"SELECT DISTINCT ON (k) k, x FROM s":               "DISTINCT ON",
		"SELECT DISTINCT count(*) FROM s GROUP BY k":       "second level",
		"SELECT sum(count(*)) OVER () FROM s GROUP BY k":   "window function",
		"SELECT generate_series(1, x) FROM s GROUP BY 1":   "set-returning",
		"SELECT count(*) FROM s UNION ALL SELECT 1":        "second level",
		"SELECT count(*) FROM s WHERE x > $1":              "parameters",
		"SELECT count(*) FROM (SELECT * FROM s LIMIT 1) l": "LIMIT",
	} {
		_, err := BindView(parseSelect(t, text), &Context{Scope: sampleCatalog().Scope(publicPath)})
		if err == nil || sql.AsError(err).Code != sql.FeatureNotSupported || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want a refusal of %q", text, err, want)
		}
	}
}

func TestGroupingSetLimit(t *testing.T) {
	for pairs, allowed := range map[int]bool{12: true, 13: false} {
		text := "SELECT 1 FROM t GROUP BY ROLLUP (x)" + strings.Repeat(", ROLLUP (x)", pairs-1)
		if _, err := Build(parseSelect(t, text), &Context{Scope: sampleCatalog().Scope(publicPath)}); (err == nil) != allowed {
			t.Errorf("%d grouping sets: %v", 1<<pairs, err)
		}
	}
}

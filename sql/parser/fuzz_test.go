package parser

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

func addSeeds(f *testing.F) {
	paths, _ := filepath.Glob("testdata/trees/*")
	for _, path := range append(paths, "testdata/errors") {
		for _, c := range readGolden(f, path) {
			f.Add(strings.ReplaceAll(c.input, "↵", "\n"))
		}
	}
}

func FuzzLexer(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, input string) {
		l := lexer{source: input}
		for end := int32(0); ; {
			token := l.next()
			if token.kind == endToken {
				break
			}
			if token.start < end || token.end <= token.start || int(token.end) > len(input) {
				t.Fatalf("token at %d..%d follows one that ends at %d", token.start, token.end, end)
			}
			end = token.end
		}
		for offset := 0; offset < len(input); {
			start, end := NextStatement(input, offset)
			if start < offset || end < start || end <= offset {
				t.Fatalf("statement at %d..%d from offset %d", start, end, offset)
			}
			offset = end
		}
	})
}

func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Fuzz(checkInvariants)
}

func checkInvariants(t *testing.T, input string) {
	statements, err := Parse(input)
	if err != nil {
		// An internal error means that TiDB refused what the lowering let through.
		if problem := sql.AsError(err); problem.Code == sql.InternalError || problem.Position > len(input)+1 {
			t.Fatalf("%s: %+v", input, *problem)
		}
		return
	}
	for _, statement := range statements {
		if !strings.HasPrefix(input[statement.Position()-1:], statement.SQL()) {
			t.Fatalf("%s: statement %q is not at %d", input, statement.SQL(), statement.Position())
		}
		if again := showParsed(statement.SQL()); again != show(statement) {
			t.Fatalf("%s: by itself, %q is %s", input, statement.SQL(), again)
		}
		ast.Walk(statement, func(node ast.Node) bool {
			if reflect.ValueOf(node).IsNil() || node.Position() < 1 || node.Position() > len(input) {
				t.Fatalf("%s: %T has no position", input, node)
			}
			return true
		})
		if insert, ok := statement.(*ast.Insert); ok && insert.Literals != nil {
			checkLiterals(t, input, insert.Literals)
		}
	}
}

// checkLiterals compares the short cut for literals with the way through TiDB.
func checkLiterals(t *testing.T, input string, rows *ast.LiteralRows) {
	text, depth := input[rows.Pos-1:], 0
	for l := (lexer{source: text}); ; {
		token := l.next()
		depth += map[string]int{"(": 1, ")": -1}[token.key]
		if depth == 0 && (token.kind == endToken || token.key == ";" || token.key == "on" || token.key == "returning") {
			text = text[:token.start]
			break
		}
	}
	if got, want := show(selectOf(rows.Values())), showParsed(text); got != want {
		t.Fatalf("%s:\n got: %s\nwant: %s", input, got, want)
	}
}

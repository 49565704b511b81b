package script

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
)

// A recorder is a Session that only parses.
type recorder struct {
	seen  []string
	depth int
}

func (r *recorder) Run(statement string, _ *Scanner) error {
	r.seen = append(r.seen, strings.TrimSpace(statement))
	_, err := parser.Parse(statement)
	return err
}

func (r *recorder) Control(statement string) error {
	if r.seen = append(r.seen, statement); statement == "BEGIN" || strings.HasPrefix(statement, "SAVEPOINT") {
		r.depth++
	} else {
		r.depth--
	}
	return nil
}

func (r *recorder) InTransaction() bool { return r.depth > 0 }

func (r *recorder) Echo(line string) error {
	r.seen = append(r.seen, "echo: "+line)
	return nil
}

var played = map[string][]string{
	"exec p;EXEC a.b -1,x 'y z'\n NULL 1.5 '';":      {"CALL p()", "CALL a.b(-1, 'x', 'y z', NULL, '1.5', '')"},
	"exec p http://a/b -- c;\n 2;":                   {"CALL p('http://a/b', 2)"},
	"execute p 1; execute t.select; execute p\n'a';": {"CALL p(1)", "CALL t.select()", "CALL p('a')"},

	// These are PostgreSQL's.
	"EXECUTE p; EXECUTE p (1); execute p -- x\n(1);": {"EXECUTE p;", "EXECUTE p (1);", "execute p -- x\n(1);"},
	"SELECT '//', \"//\", $$//$$ /* // */;":          {`SELECT '//', "//", $$//$$ /* // */;`},
	"BEGIN; SELECT 1 AS begin; END;":                 {"BEGIN;", "SELECT 1 AS begin;", "END;"},

	"SELECT 1 +// it's\n 2; // end;": {"SELECT 1 +-- it's\n 2;"},
	"echo\necho  a; b":               {"echo: ", "echo: a; b"},

	"file -inlinebatch X\nSELECT 1\nXY;SELECT 2\n x // c\nSELECT 3": {"BEGIN", "SELECT 1\nXY;", "SELECT 2", "COMMIT", "SELECT 3"},
	"create procedure p as begin select case when a then 1 end, t.end from t;\nend;select 1": {
		"create procedure p as begin select case when a then 1 end, t.end from t;\nend;", "select 1",
	},
}

func TestPlayer(t *testing.T) {
	for source, want := range played {
		session := new(recorder)
		if err := (&Player{Session: session}).Play("test", strings.NewReader(source)); err != nil || !slices.Equal(session.seen, want) {
			t.Errorf("%q: got %q, %v, want %q", source, session.seen, err, want)
		}
	}
}

func FuzzPlayer(f *testing.F) {
	for source := range played {
		f.Add(source, true)
	}
	f.Fuzz(func(t *testing.T, source string, skip bool) {
		// A script that names a file would read this machine's.
		scanner := NewScanner(strings.NewReader(source))
		if text, _ := scanner.in.ReadString(0xff); strings.Contains(strings.ReplaceAll(strings.ToLower(text), "file -inlinebatch ", ""), "file") || strings.Contains(source, "\xff") {
			return
		}
		session := new(recorder)
		err := (&Player{Session: session, SkipUnsupported: skip}).Play("test", strings.NewReader(source))
		if failure, ok := errors.AsType[*Failure](err); err != nil && (!ok || failure.Line < 1 || failure.Line > 1+strings.Count(source, "\n")) {
			t.Fatalf("the error has no line of the script: %v", err)
		}
		if session.depth != 0 {
			t.Fatalf("a batch is left open: %q", session.seen)
		}
	})
}

// Whatever an argument holds, it stays one constant.
func FuzzExec(f *testing.F) {
	f.Add("p 1 'a''b' null, x)")
	f.Fuzz(func(t *testing.T, rest string) {
		call, err := callOf("exec " + rest)
		if err != nil {
			return
		}
		trees, err := parser.Parse(call)
		if err != nil {
			return // The text is not UTF-8, or an integer is too long.
		}
		list, _ := arguments("exec " + rest)
		args := trees[0].(*ast.CallProcedure).Args
		if len(trees) != 1 || len(args) != len(list)-1 || slices.ContainsFunc(args, func(e ast.Expr) bool { _, ok := e.(*ast.Literal); return !ok }) {
			t.Fatalf("%q becomes %s", rest, call)
		}
	})
}

package script

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// scan returns each statement as "line: text", with the data of a COPY after it.
func scan(source string) (found []string) {
	scanner := NewScanner(strings.NewReader(source))
	for {
		statement, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return found
		}
		if err != nil {
			return append(found, fmt.Sprintf("%d: error: %v", statement.Line, err))
		}
		found = append(found, fmt.Sprintf("%d: %s", statement.Line, strings.TrimSuffix(statement.Text, ";")))
		if strings.HasPrefix(statement.Text, "COPY") {
			var data []byte
			_ = scanner.CopyData(false, func(piece []byte) error { data = append(data, piece...); return nil })
			found = append(found, string(data))
		}
	}
}

func TestScanner(t *testing.T) {
	long := strings.Repeat("x", 64<<10) + "\\.\n"
	many := "a '" + strings.Repeat(";\n", 100_000) + "'"
	for source, want := range map[string][]string{
		"":                               nil,
		" ;; -- a;\n/* b; /* c */ ; */":  nil,
		"\uFEFFa;b ;\n\n  c\nd":          {"1: a", "1: b ", "3: c\nd"},
		"a ';''' \";\"\"\";b":            {`1: a ';''' ";"""`, "1: b"},
		`a '\';b E'\';''\';';c`:          {`1: a '\'`, `1: b E'\';''\';'`, "1: c"},
		`a date'\';b`:                    {`1: a date'\'`, "1: b"},
		"a $$;$$ $x$;$$;\n$x$;b$c$ $1;d": {"1: a $$;$$ $x$;$$;\n$x$", "2: b$c$ $1", "2: d"},
		"a (;) -- ;\n/*;*/;b":            {"1: a (;) -- ;\n/*;*/", "2: b"},
		"a 'open;":                       {"1: a 'open"},
		"a;\n/* open":                    {"1: a", "2: /* open"},
		"a;\n \\copy t from x":           {"1: a", `2: error: \copy is a command of psql, not SQL`},
		"COPY; a;\n1;'\n\\.x\n\\.\r\nb;": {"1: COPY", "1;'\n\\.x\n", "1: a", "5: b"},
		many + ";\nCOPY;\n1\n\\.\nb":     {"1: " + many, "100002: COPY", "1\n", "100005: b"},
		"COPY;\n1\n2":                    {"1: COPY", "1\n2"},
		"COPY;\n" + long + "\\.\nb":      {"1: COPY", long, "4: b"},
	} {
		if got := scan(source); !slices.Equal(got, want) {
			t.Errorf("%.60q: got %.200q, want %.200q", source, got, want)
		}
	}
}

func FuzzScanner(f *testing.F) {
	f.Add("a 'b;' $$;$$ E'\\'' /* /* */ */; COPY;\n1\n\\.\n")
	f.Fuzz(func(t *testing.T, source string) {
		scanner := NewData(strings.NewReader(source))
		for statement, err := scanner.Next(); err == nil; statement, err = scanner.Next() {
			// A comment's slashes become dashes.
			if statement.Text == "" || !strings.Contains(strings.ReplaceAll(source, "/", "-"), strings.ReplaceAll(statement.Text, "/", "-")) {
				t.Fatalf("%q is no part of the script", statement.Text)
			}
		}
	})
}

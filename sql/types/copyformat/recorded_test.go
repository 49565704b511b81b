package copyformat

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// recordedPath holds what PostgreSQL makes of many trials. TestAgainstPostgres writes it.
const (
	recordedPath = "testdata/trials.txt"
	recordedLine = "%q %q %q %q %q\n"
)

// A trial copies data into the table t with some options, and the rows out again with others.
type trial struct{ columns, from, data, to string }

func (tr trial) copyFrom() string { return "COPY t FROM STDIN " + tr.from }
func (tr trial) copyTo() string   { return "COPY t TO STDOUT " + tr.to }

func errorOutcome(code, message, where string) string {
	return fmt.Sprintf("ERROR %s %s (%s)", code, message, where)
}

func optionsOf(statement string, columns []types.Column) (Options, error) {
	trees, err := parser.Parse(statement)
	if err != nil {
		return Options{}, err
	}
	tree := trees[0].(*ast.Copy)
	return Parse(tree.Options, columns, tree.From)
}

func (tr trial) run() ([]byte, error) {
	columns := columnsOf(tr.columns)
	from, err := optionsOf(tr.copyFrom(), columns)
	if err != nil {
		return nil, err
	}
	to, err := optionsOf(tr.copyTo(), columns)
	if err != nil {
		return nil, err
	}
	encoder := NewEncoder(to, columns, nil)
	out := encoder.Header(nil)
	if err := load(from, columns, []byte(tr.data), 5, func(batch *types.Batch) { out = encoder.Rows(out, batch) }); err != nil {
		return nil, err
	}
	return to.Transcode(encoder.Trailer(out))
}

func (tr trial) outcome() string {
	out, err := tr.run()
	if err != nil {
		failure := sql.AsError(err)
		return errorOutcome(string(failure.Code), failure.Message, failure.Where)
	}
	return string(out)
}

func TestRecordedTrials(t *testing.T) {
	recorded, err := os.ReadFile(recordedPath)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(recorded)) {
		var tr trial
		var want string
		if _, err := fmt.Sscanf(line, recordedLine, &tr.columns, &tr.from, &tr.data, &tr.to, &want); err != nil {
			t.Fatal(err)
		}
		if got := tr.outcome(); got != want {
			t.Errorf("%q:\n got %q\nwant %q", tr, got, want)
		}
	}
}

// TestDepartures has the trials in which weir differs from PostgreSQL 18 on purpose.
func TestDepartures(t *testing.T) {
	for tr, want := range map[trial]string{
		// Before version 18, psql sends the line that ends its CSV input.
		{"text", "CSV", "a\n\\.\n", ""}: "a\n",
		{"text", "", "a\n\\.", ""}:      "a\n",
		// PostgreSQL takes all the data for the header, and loads nothing.
		{"text", "CSV HEADER", "\"a\nb\n", ""}: "ERROR 22P04 unterminated",
		// PostgreSQL says 42703 if the relation has no such column either.
		{"text", "(FORMAT csv, FORCE_NULL (z))", "", ""}: "ERROR 42P10",
		{"text", "(ENCODING 'SJIS')", "", ""}:            "ERROR 0A000",
		// Line numbers count every line end, also within a value; PostgreSQL's leave some of those out.
		{"text int4", "CSV", "\"a\nb\",x\n", "CSV"}: `ERROR 22P02 invalid input syntax for type integer: "x" (COPY t, line 2, column b: "x")`,
	} {
		if got := tr.outcome(); got != want && (!strings.HasPrefix(want, "ERROR") || !strings.HasPrefix(got, want)) {
			t.Errorf("%q: got %q, want %q", tr, got, want)
		}
	}
}

func TestDefaultsAndLocate(t *testing.T) {
	columns := columnsOf("int4 text")
	options, err := optionsOf("COPY t FROM STDIN (FORMAT csv, HEADER, DEFAULT '0')", columns)
	if err != nil {
		t.Fatal(err)
	}
	decoder, got := NewDecoder(options, "t", columns, nil), ""
	err = loadWith(decoder, []byte("a,b\n0,\"0\"\n1,0\n"), 100, chunkBytes, func(*types.Batch) {
		got += fmt.Sprint(decoder.Defaults(), " ", sql.AsError(decoder.Locate(types.ErrDivisionByZero, 1)).Where)
	})
	if want := `[[true false] [false true]] COPY t, line 3: "1,0"`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

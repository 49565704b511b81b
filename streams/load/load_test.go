package load

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/weirdb/weir/sql/types"
)

func readFields(text io.Reader) (rows [][]string, lines []int64, err error) {
	for reader := newFieldReader(text, dialect{separator: ','}); ; {
		rec, err := reader.next()
		if rec == nil {
			return rows, lines, err
		}
		var row []string
		for _, c := range rec.clone().cells {
			row = append(row, c.text)
		}
		rows, lines = append(rows, row), append(lines, rec.line)
	}
}

// FuzzFields wants the same however the text arrives, and what encoding/csv reads where that takes it.
func FuzzFields(f *testing.F) {
	for _, seed := range []string{"a,b\n1,2", "\"a\"\"\n\",b\r\n\r\n, \"c\" ,d\"e\r", "\"open"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, lines, err := readFields(strings.NewReader(text))
		if whole, bytewise := fmt.Sprint(rows, lines, err), fmt.Sprint(readFields(iotest.OneByteReader(strings.NewReader(text)))); whole != bytewise {
			t.Fatalf("%q, but a byte at a time %q", whole, bytewise)
		}
		strict := csv.NewReader(strings.NewReader(text))
		strict.FieldsPerRecord = -1
		want, refused := strict.ReadAll()
		want = slices.DeleteFunc(want, func(row []string) bool { return strings.TrimSpace(strings.Join(row, "")) == "" })
		if refused == nil && !strings.Contains(text, "\r") && (err != nil || !slices.EqualFunc(rows, want, slices.Equal)) {
			t.Fatalf("got %q and %v, want %q", rows, err, want)
		}
	})
}

// FuzzPropose reads any file through every layout and spelling, and wants a statement or the file's name in the error.
func FuzzPropose(f *testing.F) {
	for _, seed := range []string{
		"Title\n\na;b;c\n1.234,5;03/04/2027 10:00;(1e3)\nTotal;;\n", "a\tb\n\\N\t\\t\n", `{"a":[1,null],"b":"3.4.27"}`, "\xff\xfea\x00,\x00b\x00", "PAR1",
	} {
		f.Add([]byte(seed), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		source := &Source{Name: "f", start: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}
		options := Options{NoHeader: choice&1 != 0, Dates: []string{"", "dmy", yearFirst, serialDays, unixMillis}[choice/2%5]}
		if statement, err := Propose(source, "s", options); err == nil && !strings.HasPrefix(statement, "CREATE STREAM") || err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Fatal(statement, err)
		}
	})
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		kind       types.Kind
		text, want string
	}{
		{types.Numeric, "1.234", "1.234"}, {types.Numeric, "0,125", "0.125"}, {types.Numeric, "1234,567", "1234.567"},
		{types.Numeric, "1.234.567", "1234567"}, {types.Numeric, "12,34,567.5", "1234567.5"}, {types.Numeric, "1'234.5-", "-1234.5"},
		{types.Numeric, "１２", "12"}, {types.Numeric, "1,5e3", "1.5e3"}, {types.Numeric, "1,2,3", "1,2,3"}, {types.Numeric, "5 kg", "5 kg"},
		{types.Numeric, "10²", "10²"}, {types.Int4, "1.20E+1", "12"}, {types.Int4, "1.5", "1.5"}, {types.Text, "1,5", "1,5"},
		{types.Timestamp, "10:30 PM 1/13/2027", "2027-01-13 10:30 PM"}, {types.Date, "Wed 13-01-2027", "2027-01-13 Wed"},
		{types.Date, "5/5/2027", "2027-05-05"}, {types.Timestamp, "Jan 3 2027 10:00", "Jan 3 2027 10:00"},
	} {
		got, err := newSpeller(&Options{}).respell(cell{c.text, bare}, c.kind.Type(), 1)
		if err != nil || strings.TrimSpace(got.text) != c.want {
			t.Errorf("%q: got %q and %v, want %q", c.text, got.text, err, c.want)
		}
	}
}

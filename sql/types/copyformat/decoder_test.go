package copyformat

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// laterBytes matches the bytes that an encoding error shows after the bad one, as far as its chunk has them.
var laterBytes = regexp.MustCompile(`(0x..)( 0x..)+`)

// rowsOf loads data, and returns its rows in the text format, followed by any error.
func rowsOf(options Options, columns []types.Column, data string, piece, chunkSize int, bytewise bool) string {
	var rows []byte
	encoder := NewEncoder(Defaults(Text), columns, nil)
	decoder := NewDecoder(options, "t", columns, nil)
	decoder.bytewise = decoder.bytewise || bytewise
	err := loadWith(decoder, []byte(data), piece, chunkSize, func(batch *types.Batch) { rows = encoder.Rows(rows, batch) })
	if err != nil {
		rows = fmt.Appendf(rows, "%s %s (%s)", sql.AsError(err).Code, laterBytes.ReplaceAllString(err.Error(), "$1"), sql.AsError(err).Where)
	}
	return string(rows)
}

// dialects are the options that change how data is split.
var dialects = func() (all []Options) {
	for _, format := range []Format{Text, CSV} {
		plain := Defaults(format)
		plain.Delimiter = ','
		header, marked := plain, plain
		header.Header = true
		marked.Null, marked.forceNull = "1", []bool{format == CSV, false}
		all = append(all, plain, header, marked)
	}
	escaped := Defaults(CSV)
	escaped.Escape = '\\'
	return append(all, escaped, Defaults(Binary))
}()

// checkCuts checks that neither the cuts in the data nor the way of splitting it changes the outcome.
func checkCuts(t *testing.T, options Options, data string, piece, chunkSize int) {
	t.Helper()
	columns := columnsOf("text text")
	want := rowsOf(options, columns, data, len(data)+1, chunkBytes, true)
	for _, got := range []string{
		rowsOf(options, columns, data, len(data)+1, chunkBytes, false),
		rowsOf(options, columns, data, piece, chunkSize, false),
	} {
		if got != want && (options.Format != Binary || !strings.Contains(got, "22P04") || !strings.Contains(want, "22P04")) {
			t.Fatalf("%+v: %q in pieces of %d and chunks of %d:\n got %q\nwant %q", options, data, piece, chunkSize, got, want)
		}
	}
}

// randomLines returns rows of two fields, mostly well formed.
func randomLines(r *rand.Rand, format Format) string {
	fields := []string{"", "1", "abc", "é", "some longer words", `\N`, `a\tb`, `\\`, `\x41\101`}
	if format == CSV {
		fields = append(fields, `""`, `"1"`, `"a,b"`, `"a""b"`, `a"b"c`, `"a"b`, "\"a\nb\"", "\"\r\n\"", `""""`)
	} else if r.IntN(4) == 0 {
		fields = append(fields, `a\,b`, "a\\\nb")
	}
	noise := []string{`"`, `\`, ",", "\n", "\r", `\.`, "\\.\n", "\xff", "\x00", `\377`, `\"`}
	lineEnd := []string{"\n", "\n", "\r\n", "\r"}[r.IntN(4)]
	var parts []string
	for range r.IntN(20) {
		parts = append(parts, fields[r.IntN(len(fields))], ",", fields[r.IntN(len(fields))], lineEnd)
	}
	parts = parts[:max(0, len(parts)-r.IntN(2))]
	if r.IntN(2) == 0 {
		parts = slices.Insert(parts, r.IntN(len(parts)+1), noise[r.IntN(len(noise))])
	}
	return strings.Join(parts, "")
}

func TestCutsChangeNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		options := dialects[r.IntN(len(dialects)-1)]
		checkCuts(t, options, randomLines(r, options.Format), 1+r.IntN(30), 1+r.IntN(100))
	}
}

func FuzzDecode(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for i, options := range dialects {
		f.Add(uint8(i), randomLines(r, options.Format), uint8(3), uint8(7))
		f.Add(uint8(i), "\xff", uint8(0), uint8(0))
	}
	f.Add(uint8(len(dialects)-1), binarySignature+strings.Repeat("\x00", 9)+"\x02\x00\x00\x00\x01a\xff\xff\xff\xff\xff\xff", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, dialect uint8, data string, piece, chunkSize uint8) {
		options, least := dialects[int(dialect)%len(dialects)], 1
		if options.Format == Binary {
			least = binaryHeader
		}
		checkCuts(t, options, data, 1+int(piece), least+int(chunkSize))
	})
}

// TestRoundTrip crosses the bounds of segments, batches and chunks, also with rows longer than those.
func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, w := range append(slices.Clone(workloads), workload{"long", "text int4", func(r *rand.Rand, i int) string {
		return fmt.Sprintf(`"%s",%d`, strings.Repeat("é\n,", i%2000/1999*r.IntN(chunkBytes)), i)
	}}) {
		columns := columnsOf(w.columns)
		var lines strings.Builder
		for i := range 6000 {
			lines.WriteString(w.row(r, i) + "\n")
		}
		want := rowsOf(Defaults(CSV), columns, lines.String(), 8000, chunkBytes, true)
		if count := strings.Count(want, "\n"); count != 6000 {
			t.Fatalf("%s: %d rows", w.name, count)
		}
		for _, format := range []Format{Text, CSV, Binary} {
			encoder := NewEncoder(Defaults(format), columns, nil)
			data := encoder.Header(nil)
			err := load(Defaults(CSV), columns, []byte(lines.String()), 8000, func(batch *types.Batch) { data = encoder.Rows(data, batch) })
			if got := rowsOf(Defaults(format), columns, string(encoder.Trailer(data)), 5000, chunkBytes, false); err != nil || got != want {
				t.Errorf("%s in format %d: error %v, or other rows, which end with %q", w.name, format, err, got[max(0, len(got)-200):])
			}
		}
	}
}

func TestRowTooLong(t *testing.T) {
	splitter, piece := NewSplitter(Defaults(CSV), "t"), []byte(strings.Repeat("a", 1<<16))
	splitter.Write([]byte("1\n\""))
	splitter.maxRowBytes = 1 << 20
	for range 2 * splitter.maxRowBytes / len(piece) {
		splitter.Write(piece)
		if _, err := splitter.Next(false); err != nil {
			if got := sql.AsError(err); got.Code != sql.ProgramLimitExceeded || got.Where != "COPY t, line 2" {
				t.Errorf("got %+v", got)
			}
			return
		}
	}
	t.Error("a row past the limit is accepted")
}

func TestClassifyAgreesWithPortable(t *testing.T) {
	r, wanted := rand.New(rand.NewPCG(7, 8)), [4]byte{',', '"', '\n', '\r'}
	for range 500 {
		got, want, data := make([]block, 3), make([]block, 3), make([]byte, 3*blockBytes)
		for i := range data {
			data[i] = ",\"\n\rab\x7f\x01"[r.IntN(8)]
		}
		data[r.IntN(len(data))] = "a\x00\x80\xff"[r.IntN(4)]
		if classify(got, data, wanted) != classifyPortable(want, data, wanted) || !slices.Equal(got, want) {
			t.Fatalf("%q: got %x, want %x", data, got, want)
		}
	}
}

func TestPositionsAgreeWithPortable(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 500 {
		marks := make([]uint64, r.IntN(5))
		for i := range marks {
			marks[i] = []uint64{0, 1 << 63, ^uint64(0), r.Uint64(), r.Uint64() & r.Uint64() & r.Uint64()}[r.IntN(5)]
		}
		got, want := make([]int32, len(marks)*blockBytes), make([]int32, len(marks)*blockBytes)
		if got, want = got[:positionsOf(got, marks, 5)], want[:positionsPortable(want, marks, 5)]; !slices.Equal(got, want) {
			t.Fatalf("%x: got %v, want %v", marks, got, want)
		}
	}
}

func TestWidenedBatchesAreBounded(t *testing.T) {
	const rows = 100_000
	decoder := NewDecoder(Defaults(Text), "t", columnsOf("text"), nil)
	decoder.Widen(sql.MaxColumns)
	var total, largest int
	err := loadWith(decoder, []byte(strings.Repeat("\n", rows)), rows, chunkBytes, func(batch *types.Batch) {
		total, largest = total+batch.Len, max(largest, batch.Len)
	})
	if err != nil || total != rows || largest*sql.MaxColumns > maxValues {
		t.Errorf("%d rows in batches of up to %d, and the error %v", total, largest, err)
	}
}

package copyformat

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/sql/types"
)

// columnsOf makes columns named a, b and so on from names in pg_type.
func columnsOf(names string) (columns []types.Column) {
	for i, name := range strings.Fields(names) {
		t, err := types.Lookup(name, nil, false)
		if err != nil {
			panic(err)
		}
		columns = append(columns, types.Column{Name: string(rune('a' + i)), Type: t})
	}
	return columns
}

// load decodes data that arrives in pieces of the given size, and hands over each batch.
func load(options Options, columns []types.Column, data []byte, piece int, visit func(*types.Batch)) error {
	return loadWith(NewDecoder(options, "t", columns, nil), data, piece, chunkBytes, visit)
}

func loadWith(decoder *Decoder, data []byte, piece, chunkSize int, visit func(*types.Batch)) error {
	splitter := NewSplitter(decoder.options, "t")
	splitter.chunkBytes, splitter.cutAt = chunkSize, chunkSize
	for final := false; !final; {
		n := min(piece, len(data))
		final, data = n == 0, data[n-len(splitter.Write(data[:n])):]
		chunk, err := splitter.Next(final)
		for ; chunk != nil; chunk, err = splitter.Next(final) {
			if err := drain(decoder, chunk, visit); err != nil {
				return err
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func drain(decoder *Decoder, chunk *Chunk, visit func(*types.Batch)) error {
	defer chunk.Release()
	for decoder.Start(chunk); visit != nil; {
		batch, err := decoder.Next()
		if batch == nil {
			return err
		}
		visit(batch)
	}
	return nil
}

// A workload is some CSV data to measure with.
type workload struct {
	name, columns string
	row           func(r *rand.Rand, i int) string
}

const (
	workloadRows = 100_000
	bidColumns   = "int4 int8 timestamp float8"
)

func bid(r *rand.Rand, i int) string {
	at := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC).Add(time.Duration(i) * 250 * time.Microsecond)
	return fmt.Sprintf("%d,%d,%s,%g", r.IntN(10_000), r.IntN(1e9), at.Format("2006-01-02 15:04:05.999999"), float64(r.IntN(1e5))/100)
}

var workloads = []workload{
	{"bids", bidColumns, bid},
	{"crlf", bidColumns, func(r *rand.Rand, i int) string { return bid(r, i) + "\r" }},
	{"quoted", bidColumns, func(r *rand.Rand, i int) string { return `"` + strings.ReplaceAll(bid(r, i), ",", `","`) + `"` }},
	{"nulls", "text int4 text numeric", func(r *rand.Rand, _ int) string {
		return fmt.Sprintf("%s,%s,%s,%d.%02d", []string{"JFK", "LAX", "ORD"}[r.IntN(3)], []string{"", "12", "-7", "130"}[r.IntN(4)],
			[]string{"", "plain words", `"Washington, DC"`, `"say ""hi"""`}[r.IntN(4)], r.IntN(1000), r.IntN(100))
	}},
	{"scattered", "uuid bool timestamptz int8", func(r *rand.Rand, _ int) string {
		return fmt.Sprintf("%08x-1234-4678-9abc-%012x,%t,%s,%d", r.Uint32(), r.Int64N(1<<48), r.IntN(2) == 0,
			time.Unix(r.Int64N(2e9), 0).UTC().Format(time.RFC3339), r.Int64())
	}},
}

func (w workload) data(b *testing.B, format Format) (data []byte, batches []*types.Batch) {
	r, columns := rand.New(rand.NewPCG(1, 2)), columnsOf(w.columns)
	for i := range workloadRows {
		data = append(append(data, w.row(r, i)...), '\n')
	}
	encoder := NewEncoder(Defaults(format), columns, nil)
	encoded := encoder.Header(nil)
	err := load(Defaults(CSV), columns, data, len(data), func(batch *types.Batch) {
		kept := types.NewBatch(batch.Types()...)
		if err := kept.Decode(batch.Encode(nil)); err != nil {
			b.Fatal(err)
		}
		batches, encoded = append(batches, kept), encoder.Rows(encoded, batch)
	})
	if err != nil {
		b.Fatal(err)
	}
	if format == CSV {
		return data, batches
	}
	return encoded, batches
}

func eachWorkload(b *testing.B, measure func(options Options, columns []types.Column, data []byte, batches []*types.Batch) error) {
	for format, name := range []string{Text: "text", CSV: "csv", Binary: "binary"} {
		for _, w := range workloads {
			if Format(format) != CSV && (w.name == "crlf" || w.name == "quoted") {
				continue
			}
			b.Run(name+"/"+w.name, func(b *testing.B) {
				data, batches := w.data(b, Format(format))
				for b.Loop() {
					if err := measure(Defaults(Format(format)), columnsOf(w.columns), data, batches); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*workloadRows), "ns/row")
			})
		}
	}
}

// BenchmarkSplit includes the copy of the client's bytes into chunks.
func BenchmarkSplit(b *testing.B) {
	eachWorkload(b, func(options Options, columns []types.Column, data []byte, _ []*types.Batch) error {
		return load(options, columns, data, 64<<10, nil)
	})
}

func BenchmarkSplitAndDecode(b *testing.B) {
	eachWorkload(b, func(options Options, columns []types.Column, data []byte, _ []*types.Batch) error {
		return load(options, columns, data, 64<<10, func(*types.Batch) {})
	})
}

func BenchmarkEncode(b *testing.B) {
	var out []byte
	eachWorkload(b, func(options Options, columns []types.Column, _ []byte, batches []*types.Batch) error {
		encoder := NewEncoder(options, columns, nil)
		for _, batch := range batches {
			out = encoder.Rows(out[:0], batch)
		}
		return nil
	})
}

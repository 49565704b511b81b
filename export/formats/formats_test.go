package formats

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"testing"

	lib "github.com/parquet-go/parquet-go"

	"github.com/weirdb/weir/export/parquet"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

var samples = []struct {
	name   string
	mods   []int32
	values []string
}{
	{"bool", nil, []string{"t", "f"}},
	{"int2", nil, []string{"-32768", "7"}},
	{"int4", nil, []string{"-2147483648", "2147483647"}},
	{"int8", nil, []string{"-9223372036854775808", "9223372036854775807"}},
	{"float4", nil, []string{"1.1", "-0", "NaN", "-Infinity"}},
	{"float8", nil, []string{"1e-320", "0.30000000000000004", "Infinity", "1e300"}},
	{"numeric", nil, []string{"1.50", "NaN", "-1e60", "Infinity"}},
	{"numeric", []int32{10, 2}, []string{"-12.3", "NaN", "0"}},
	{"numeric", []int32{38, 10}, []string{"-1234567890123456789012345678.0123456789", "1e27", "NaN", "-1"}},
	{"numeric", []int32{3, -2}, []string{"12300"}},
	{"text", nil, []string{"", "a\nb\r\n\t\"c\",\\", `\N`, `\.`, "NULL", "é😀\x01"}},
	{"bpchar", []int32{3}, []string{"a", ""}},
	{"bytea", nil, []string{`\x`, `\x00ff0a`}},
	{"uuid", nil, []string{"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"}},
	{"json", nil, []string{`{"b":  1, "a":"\n"}`, `"x"`}},
	{"jsonb", nil, []string{`{"a": [1.0, null]}`, `"null"`}},
	{"date", nil, []string{"2027-01-02", "4714-11-24 BC", "5874897-12-31", "infinity", "-infinity"}},
	{"time", nil, []string{"00:00:00.000001", "24:00:00"}},
	{"timestamp", nil, []string{"1969-12-31 23:59:59.999999", "0044-03-15 12:00 BC", "294276-12-31 23:59:59", "-infinity"}},
	{"timestamptz", nil, []string{"2027-01-02 03:04:05.6+07", "0044-03-15 12:00 BC", "infinity"}},
	{"interval", nil, []string{"-1 year 2 days -00:00:00.000001", "infinity"}},
	{"oid", nil, []string{"4294967295"}},
	{"char", nil, []string{"a", `\377`}},
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sampleRows returns rows with every sample, arrays of them, and NULLs.
func sampleRows(t testing.TB, rows int) (columns []types.Column, batch *types.Batch) {
	batch = &types.Batch{Len: rows}
	for _, sample := range samples {
		kind, err := types.Lookup(sample.name, sample.mods, false)
		must(t, err)
		values, arrays := types.NewVector(kind), types.NewVector(types.Type{Kind: kind.Kind, Array: true, Mod: kind.Mod})
		for i := range rows {
			if at := i % (len(sample.values) + 1); at < len(sample.values) {
				must(t, values.AppendText(sample.values[at], nil))
			} else {
				values.AppendNull()
			}
			if i%5 == 4 {
				arrays.AppendNull()
			} else {
				arrays.AppendString(types.PackRange(values, i-i%5, i))
			}
		}
		columns = append(columns, types.Column{Name: kind.String(), Type: kind}, types.Column{Name: "\"a\",\t\n" + kind.String(), Type: arrays.Type})
		batch.Columns = append(batch.Columns, values, arrays)
	}
	return columns, batch
}

// write returns a file that holds a batch so many times.
func write(t testing.TB, kind, compression string, columns []types.Column, batch *types.Batch, times int) (name string, content []byte) {
	format, _ := Find(kind, compression)
	encoder := format.NewEncoder(columns)
	add := func(data []byte) error {
		if format.Compression != nil && len(data) > 0 {
			data = format.Compression.Append(nil, data)
		}
		content = append(content, data...)
		return nil
	}
	must(t, add(encoder.Header(nil)))
	if format.NewAssembler == nil {
		for range times {
			must(t, add(encoder.Rows(nil, batch, 1)))
		}
		return "f" + format.Extension, content
	}
	assembler := format.NewAssembler(columns)
	for range times {
		must(t, assembler.Add(encoder.Rows(nil, batch, 1), add))
	}
	must(t, assembler.End(add))
	return "f" + format.Extension, content
}

func each(name string, content []byte, columns []types.Column, visit func(*types.Batch)) error {
	reader, err := Open(name, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), columns, nil)
	if err != nil {
		return err
	}
	defer reader.Close()
	for {
		batch, err := reader.Next()
		if batch == nil || err != nil {
			return err
		}
		visit(batch)
	}
}

// read returns a file's rows, as CSV.
func read(name string, content []byte, columns []types.Column) (string, error) {
	var text strings.Builder
	err := each(name, content, columns, func(batch *types.Batch) { text.WriteString(printed(columns, batch)) })
	return text.String(), err
}

func printed(columns []types.Column, batch *types.Batch) string {
	format, _ := Find("csv", "")
	return string(format.NewEncoder(columns).Rows(nil, batch, 1))
}

func TestEveryTypeReadsBack(t *testing.T) {
	columns, batch := sampleRows(t, 700)
	want := strings.Repeat(printed(columns, batch), 3)
	for kind := range writers {
		for _, compression := range []string{"none", "gzip", "zstd"} {
			name, content := write(t, kind, compression, columns, batch, 3)
			got, err := read(name, content, columns)
			if err != nil || got != want {
				t.Errorf("%s with %s: %v\n got %.3000s\nwant %.3000s", kind, compression, err, got, want)
			}
			if got, _ := read(name, content, columns[2:3]); !strings.HasPrefix(got, "-32768\n7\n\n") {
				t.Errorf("%s with %s: one column is %.20q", kind, compression, got)
			}
			if _, err := read(name, content[:len(content)-9], columns); err == nil {
				t.Errorf("%s with %s: a file that is cut short gives no error", kind, compression)
			}
		}
	}
}

func TestParquetRowGroups(t *testing.T) {
	columns, batch := sampleRows(t, 1000)
	columns, batch.Columns = columns[14:16], batch.Columns[14:16]
	name, content := write(t, "parquet", "", columns, batch, 300)
	file, err := lib.OpenFile(bytes.NewReader(content), int64(len(content)))
	must(t, err)
	got, err := read(name, content, columns)
	if err != nil || len(file.RowGroups()) != 2 || got != strings.Repeat(printed(columns, batch), 300) {
		t.Errorf("%d row groups read back differently: %v", len(file.RowGroups()), err)
	}
}

var longNumber = regexp.MustCompile(`-?\d{16,}(\.\d+)?`)

func TestJSONLinesAreWhatToJSONGives(t *testing.T) {
	columns, batch := sampleRows(t, 10)
	for c, column := range batch.Columns {
		_, content := write(t, "jsonl", "", []types.Column{{Name: "v", Type: column.Type}}, &types.Batch{Len: 10, Columns: batch.Columns[c : c+1]}, 1)
		for i, line := range strings.Split(string(content), "\n")[:10] {
			want := `{"v":` + string(expr.AppendJSON(nil, column, i, nil)) + "}"
			if column.Type.Kind == types.Numeric {
				want = longNumber.ReplaceAllString(want, `"$0"`)
			}
			if line != want && (line != "{}" || !column.IsNull(i)) {
				t.Errorf("%s: got %s, want %s", columns[c].Type, line, want)
			}
		}
	}
}

func TestJSONLinesOfOthers(t *testing.T) {
	columns := []types.Column{{Name: "n", Type: types.Int4.Type()}, {Name: "j", Type: types.JSONB.Type()}}
	got, err := read("f.jsonl", []byte("\ufeff{\"j\": null, \"x\": [{}], \"\\u006e\": \"4\"}\r\n\n{\"n\":1,\"n\":2}"), columns)
	if want := "4,null\n2,\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for text, where := range map[string]string{"{}\n[1]": "line 2", `{"n":1`: "line 1", "\n{\"n\":1.5}": `line 2, column "n"`} {
		if _, err := read("f.jsonl", []byte(text), columns); err == nil || sql.AsError(err).Where != where {
			t.Errorf("%q: got %v, want an error at %s", text, err, where)
		}
	}
}

func TestParquetOfOthers(t *testing.T) {
	type row struct {
		Word  string  `parquet:"word,dict,snappy"`
		Count uint64  `parquet:"count,delta"`
		At    int64   `parquet:"at,timestamp(millisecond)"`
		List  []int32 `parquet:"list"`
		Point struct{ X, Y int32 }
	}
	var content bytes.Buffer
	must(t, lib.Write(&content, []row{{Word: "a", Count: 1 << 63, At: 1500, List: []int32{1, 2}}, {Word: "a"}}))
	columns := []types.Column{
		{Name: "list", Type: types.Int8.ArrayType()}, {Name: "word", Type: types.Text.Type()},
		{Name: "count", Type: types.Numeric.Type()}, {Name: "at", Type: types.Timestamptz.Type()},
	}
	got, err := read("f.parquet", content.Bytes(), columns)
	if want := "\"{1,2}\",a,9223372036854775808,1970-01-01 00:00:01.5+00\n{},a,0,1970-01-01 00:00:00+00\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for name, code := range map[string]sql.Code{
		"Point": sql.FeatureNotSupported, "list": sql.DatatypeMismatch, "none": sql.UndefinedColumn, "count": sql.NumericValueOutOfRange,
	} {
		if _, err := read("f.parquet", content.Bytes(), []types.Column{{Name: name, Type: types.Int4.Type()}}); err == nil || sql.AsError(err).Code != code {
			t.Errorf("%s: got %v, want %s", name, err, code)
		}
	}
}

// FuzzRead requires that no file causes a panic, and that all that is read can be printed.
func FuzzRead(f *testing.F) {
	all, batch := sampleRows(f, 6)
	var names []string
	for _, kind := range []string{"csv", "tsv", "jsonl", "parquet"} {
		for _, compression := range []string{"none", "zstd", "gzip"} {
			for c := 0; c < len(all); c += 2 {
				name, content := write(f, kind, compression, all[c:c+2], &types.Batch{Len: batch.Len, Columns: batch.Columns[c : c+2]}, 1)
				if c == 0 {
					names = append(names, name)
				}
				if compression == "none" || c == 0 {
					f.Add(uint8(len(names)-1), uint8(c), content)
				}
			}
		}
	}
	f.Fuzz(func(_ *testing.T, kind, column uint8, content []byte) {
		first := int(column) % (len(all) - 1)
		_, _ = read(names[int(kind)%len(names)], content, all[first:first+2])
	})
}

// FuzzParquetSchema reads a file in the types that it declares itself, as weir load does.
func FuzzParquetSchema(f *testing.F) {
	all, batch := sampleRows(f, 3)
	for c := range all {
		_, content := write(f, "parquet", "none", all[c:c+1], &types.Batch{Len: batch.Len, Columns: batch.Columns[c : c+1]}, 1)
		f.Add(content)
	}
	f.Fuzz(func(_ *testing.T, content []byte) {
		file, err := parquet.Open(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return
		}
		if columns, _ := file.Columns(); len(columns) > 0 {
			_, _ = read("f.parquet", content, columns)
		}
	})
}

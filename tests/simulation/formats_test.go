package simulation

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"

	"github.com/weirdb/weir/deploy"
)

var formats = []deploy.Target{
	{Type: "csv"}, {Type: "parquet"}, {Type: "jsonl", Compress: "zstd"}, {Type: "tsv"}, {Type: "csv", Compress: "gzip"}, {Type: "jsonl"}, {Type: "csv"},
}

// deployment keeps to one format for a seed, but changes how files roll at each start.
func deployment(seed uint64, random *rand.Rand) *deploy.Deployment {
	target := formats[seed%uint64(len(formats))]
	target.Dir = exportDir
	target.RollEvery = pick(random, 300*time.Millisecond, 10*time.Second, time.Hour)
	target.RollSize = pick[int64](random, 1<<10, 100<<10, 1<<30)
	return &deploy.Deployment{Export: map[string]deploy.Target{"out": target}}
}

// A record is an exported row, by column name.
type record map[string]string

func (r record) number(column string) int64 {
	n, _ := strconv.ParseInt(r[column], 10, 64) // What is no number differs from the model.
	return n
}

// seconds reads a time as any of the formats has it.
func (r record) seconds(column string) int64 {
	for _, layout := range []string{time.DateTime + "-07", time.RFC3339} {
		if at, err := time.Parse(layout, r[column]); err == nil {
			return at.Unix()
		}
	}
	return r.number(column) / 1e6
}

// decode reads a file with none of weir's own code.
func decode(name string, content []byte) ([]record, error) {
	var plain io.Reader
	var err error
	switch path.Ext(name) {
	case ".csv":
		return withHeader(csv.NewReader(bytes.NewReader(content)).ReadAll())
	case ".tsv":
		var lines [][]string
		for line := range strings.Lines(string(content)) {
			lines = append(lines, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
		}
		return withHeader(lines, nil)
	case ".jsonl":
		return decodeJSON(content)
	case ".parquet":
		return decodeParquet(content)
	case ".gz":
		plain, err = gzip.NewReader(bytes.NewReader(content))
	case ".zst":
		plain, err = zstd.NewReader(bytes.NewReader(content), zstd.WithDecoderConcurrency(1))
	}
	if err == nil {
		content, err = io.ReadAll(plain)
	}
	if err != nil {
		return nil, err
	}
	return decode(strings.TrimSuffix(name, path.Ext(name)), content)
}

func withHeader(lines [][]string, err error) (rows []record, _ error) {
	for _, line := range lines[min(1, len(lines)):] {
		if len(line) != len(lines[0]) {
			return nil, fmt.Errorf("a row is %.80q", line)
		}
		r := record{}
		for i, name := range lines[0] {
			r[name] = line[i]
		}
		rows = append(rows, r)
	}
	return rows, err
}

func decodeJSON(content []byte) (rows []record, err error) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	for decoder.UseNumber(); decoder.More(); {
		var object map[string]any
		if err := decoder.Decode(&object); err != nil {
			return nil, err
		}
		r := record{}
		for name, v := range object {
			r[name] = fmt.Sprint(v)
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func decodeParquet(content []byte) (rows []record, err error) {
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	reader, fields, buffer := parquet.NewReader(file), file.Schema().Fields(), make([]parquet.Row, 64)
	for err == nil {
		var n int
		n, err = reader.ReadRows(buffer)
		for _, values := range buffer[:n] {
			r := record{}
			for _, v := range values {
				r[fields[v.Column()].Name()] = strings.Clone(v.String())
			}
			rows = append(rows, r)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return rows, err
}

package jsonl

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/rawjson"
	"github.com/weirdb/weir/sql/types"
)

// readBytes is about how much text one batch is made from.
const readBytes = 256 << 10

// A Reader turns JSON lines into batches, on one goroutine. It skips blank lines.
type Reader struct {
	scanner *bufio.Scanner
	decoder *Decoder
	// text is whole lines that are yet to be decoded, and line is the number of the last one that is.
	text string
	line int64
}

// NewReader returns a reader of the given columns, which are found as by a Decoder.
func NewReader(lines io.Reader, columns []types.Column, format *types.Format) *Reader {
	scanner := bufio.NewScanner(lines)
	// An escape may take six bytes for one.
	scanner.Buffer(make([]byte, readBytes), 6*sql.MaxResultRowBytes)
	scanner.Split(wholeLines)
	return &Reader{scanner: scanner, decoder: NewDecoder(columns, format)}
}

func wholeLines(data []byte, final bool) (int, []byte, error) {
	end := len(data)
	if !final {
		end = bytes.LastIndexByte(data, '\n') + 1
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// Next returns the next batch, or nil at the end. Its strings are valid until the next call.
func (r *Reader) Next() (*types.Batch, error) {
	batch := r.decoder.Batch
	for batch.Reset(); batch.Len < types.BatchRows; {
		if r.text == "" && (batch.Len > 0 || !r.refill()) {
			break
		}
		var line string
		line, r.text, _ = strings.Cut(r.text, "\n")
		if r.line++; rawjson.Trim(line) == "" {
			continue
		}
		if err := r.decoder.Append(line); err != nil {
			return nil, cmp.Or(r.scanner.Err(), within(err, "line %d", r.line))
		}
	}
	if batch.Len > 0 {
		return batch, nil
	}
	if errors.Is(r.scanner.Err(), bufio.ErrTooLong) {
		return nil, sql.Errorf(sql.ProgramLimitExceeded, "line %d is too long", r.line+1)
	}
	return nil, r.scanner.Err()
}

func (r *Reader) refill() bool {
	more := r.scanner.Scan()
	if r.text = types.Borrow(r.scanner.Bytes()); r.line == 0 {
		r.text = strings.TrimPrefix(r.text, "\ufeff")
	}
	return more
}

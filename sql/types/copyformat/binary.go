package copyformat

import (
	"bytes"
	"encoding/binary"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const (
	binarySignature = "PGCOPY\n\xff\r\n\x00"
	// binaryHeader is the signature, the flags and the length of an extension.
	binaryHeader = len(binarySignature) + 8
)

var (
	errAfterTrailer = badFormat("received copy data after EOF marker")
	errCutShort     = badFormat("unexpected EOF in COPY data")
)

func badFormat(format string, args ...any) *sql.Error {
	return sql.Errorf(sql.BadCopyFileFormat, format, args...)
}

// headerLength returns the length of the file header, which may be more than there is yet.
func headerLength(data []byte) (int, error) {
	if !bytes.HasPrefix(data, []byte(binarySignature)) {
		return 0, badFormat("COPY file signature not recognized")
	}
	if len(data) < binaryHeader {
		return 0, badFormat("invalid COPY file header (missing flags or length)")
	}
	flags, extension := binary.BigEndian.Uint32(data[binaryHeader-8:]), int32(binary.BigEndian.Uint32(data[binaryHeader-4:]))
	switch {
	case flags>>16 != 0:
		return 0, badFormat("unrecognized critical flags in COPY file header")
	case extension < 0:
		return 0, badFormat("invalid COPY file header (missing length)")
	}
	return binaryHeader + int(extension), nil
}

// cutBinary is cutLines for the binary format. The trailer is optional, since pgx sends none.
func (s *Splitter) cutBinary(final bool) (end int, rows int64, err error) {
	data := s.pending.data
	if !s.started {
		if end, err = headerLength(data); err == nil && end > len(data) && final {
			err = badFormat("invalid COPY file header (wrong length)")
		}
		if err != nil || end > len(data) {
			return 0, 0, err
		}
	}
	for ; end+2 <= len(data); rows++ {
		fields, next := int(int16(binary.BigEndian.Uint16(data[end:]))), end+2
		if fields == -1 {
			if s.ended = true; next < len(data) {
				err = errAfterTrailer
			}
			return end, rows, err
		}
		for ; fields > 0 && next+4 <= len(data); fields-- {
			next += 4 + max(0, int(int32(binary.BigEndian.Uint32(data[next:]))))
		}
		if fields > 0 || next > len(data) {
			break
		}
		end = next
	}
	if final {
		end = len(data)
	}
	return end, rows, nil
}

// nextBinary decodes up to a batch of rows.
func (d *Decoder) nextBinary() {
	d.batch.Reset()
	for d.batch.Len < types.BatchRows && d.position < len(d.data) {
		if column, err := d.binaryRow(); err != nil {
			d.err = d.locateField(err, d.batch.Len, column, nil)
			return
		}
		d.batch.Len++
	}
}

// binaryRow appends one row. With an error it returns the column at fault, or -1.
func (d *Decoder) binaryRow() (int, error) {
	data := d.data[d.position:]
	if len(data) < 2 {
		return -1, errCutShort
	}
	if fields := int(int16(binary.BigEndian.Uint16(data))); fields != len(d.columns) {
		return -1, badFormat("row field count is %d, expected %d", fields, len(d.columns))
	}
	data = data[2:]
	for c, column := range d.batch.Columns {
		if len(data) < 4 {
			return c, errCutShort
		}
		size := int(int32(binary.BigEndian.Uint32(data)))
		switch data = data[4:]; {
		case size == -1:
			column.AppendNull()
			continue
		case size < 0:
			return c, badFormat("invalid field size")
		case size > len(data):
			return c, errCutShort
		}
		if err := column.AppendBinary(data[:size], d.format); err != nil {
			return c, err
		}
		data = data[size:]
	}
	d.position = len(d.data) - len(data)
	return -1, nil
}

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
	errAfterTrailer   = badFormat("received copy data after EOF marker")
	errNoHeaderLength = badFormat("invalid COPY file header (missing length)")
	errCutShort       = badFormat("unexpected EOF in COPY data")
)

func badFormat(format string, args ...any) *sql.Error {
	return sql.Errorf(sql.BadCopyFileFormat, format, args...)
}

// headerLength returns the length of the file header, which may be more than there is yet.
func headerLength(data []byte) (int, error) {
	if !bytes.HasPrefix(data, []byte(binarySignature)) {
		return 0, badFormat("COPY file signature not recognized")
	}
	if len(data) < binaryHeader-4 {
		return 0, badFormat("invalid COPY file header (missing flags)")
	}
	if len(data) < binaryHeader {
		return 0, errNoHeaderLength
	}
	flags, extension := binary.BigEndian.Uint32(data[binaryHeader-8:]), int32(binary.BigEndian.Uint32(data[binaryHeader-4:]))
	switch {
	case flags>>16&1 != 0:
		return 0, badFormat("invalid COPY file header (WITH OIDS)")
	case flags>>16 != 0:
		return 0, badFormat("unrecognized critical flags in COPY file header")
	case extension < 0:
		return 0, errNoHeaderLength
	}
	return binaryHeader + int(extension), nil
}

// inFileHeader is the count of rows before a fault that belongs to no row.
const inFileHeader = -1

// cutBinary is cutLines for the binary format. The trailer is optional, since pgx sends none.
func (s *Splitter) cutBinary(final bool) (end int, rows int64, err error) {
	data := s.pending.data
	if !s.started {
		if end, err = headerLength(data); err == nil && end > len(data) && final {
			err = badFormat("invalid COPY file header (wrong length)")
		}
		if err != nil {
			return 0, inFileHeader, err
		}
		if end > len(data) {
			return 0, 0, nil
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
			next = pastField(next+4, int(int32(binary.BigEndian.Uint32(data[next:]))))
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

// pastField returns where a field of some size ends. The usual sizes have branches
// of their own, so that the processor can run ahead without waiting for each to be read.
func pastField(start, size int) int {
	switch size {
	case 4:
		return start + 4
	case 8:
		return start + 8
	}
	return start + max(0, size)
}

// nextBinary decodes up to a batch of rows.
func (d *Decoder) nextBinary() {
	s, width := d.newRows(), len(d.columns)
	rows := min(types.BatchRows, segmentBytes/(1+width), len(d.data)-d.position)
	s.before, s.after = types.Resized(s.before, rows*width), types.Resized(s.after, rows*width)
	for d.spare = *s; s.count < rows && d.position < len(d.data); s.count++ {
		first := s.count * width
		if column, err := d.splitBinaryRow(s.before[first:first+width], s.after[first:first+width]); err != nil {
			d.err = d.locateField(err, s.count, column, nil)
			break
		}
	}
	d.batch.Len = s.count
	for c := 0; c < width && d.batch.Len > 0; c++ {
		d.parseBinaryColumn(c)
	}
}

// splitBinaryRow finds the fields of one row; a NULL has the length -1. With an
// error it returns the column at fault, or -1.
func (d *Decoder) splitBinaryRow(before, after []int32) (int, error) {
	data, at := d.data, d.position+2
	if at > len(data) {
		return -1, errCutShort
	}
	if fields := int(int16(binary.BigEndian.Uint16(data[at-2:]))); fields != len(before) {
		return -1, badFormat("row field count is %d, expected %d", fields, len(before))
	}
	for c := range before {
		if at += 4; at > len(data) {
			return c, errCutShort
		}
		size := int(int32(binary.BigEndian.Uint32(data[at-4 : at])))
		if size < -1 {
			return c, badFormat("invalid field size")
		}
		before[c], after[c] = int32(at-1), int32(at+size)
		if at = pastField(at, size); at > len(data) {
			return c, errCutShort
		}
	}
	d.position = at
	return -1, nil
}

// parseBinaryColumn is parseColumn for the binary format.
func (d *Decoder) parseBinaryColumn(c int) {
	v, fields := d.batch.Columns[c], d.column(c, d.batch.Len)
	d.others = v.SetCommonBinary(fields, d.others[:0])
	for _, other := range d.others {
		row := int(other)
		if at := row * fields.Stride; fields.After[at] == fields.Before[at] {
			v.SetNull(row)
		} else if err := v.SetBinary(row, types.Bytes(fields.Text(row))); err != nil {
			d.batch.Len, d.err = row, d.locateField(err, row, c, nil)
			return
		}
	}
}

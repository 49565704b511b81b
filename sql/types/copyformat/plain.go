package copyformat

import (
	"bytes"

	"github.com/weirdb/weir/sql/types"
)

// segmentBytes is the text of about one batch.
const segmentBytes = 64 << 10

// findMarks sets d.marks to the position before d.position, followed by those
// of the delimiters, line ends, quotes and escapes from there up to end.
func (d *Decoder) findMarks(end int) {
	o, size := &d.options, end-d.position
	blocks := (size + blockBytes - 1) / blockBytes
	d.blocks = types.Resized(d.blocks, blocks)
	mark(d.blocks, d.data[d.position:d.position+blocks*blockBytes], [4]byte{o.Delimiter, d.lineEnd.last(), o.Quote, o.Escape})
	if size%blockBytes != 0 {
		d.blocks[blocks-1] &= 1<<(size%blockBytes) - 1
	}
	d.marks = types.Resized(d.marks, 1+size+blockBytes)
	d.marks[0] = int32(d.position - 1)
	d.marks = d.marks[:1+positionsOf(d.marks[1:], d.blocks, int32(d.position))]
}

// splitPlain finds the rows of a segment in which every mark ends a field, as
// in most data. It takes no row if the segment is of any other kind, or faulty.
func (d *Decoder) splitPlain(end int) bool {
	o, width, last := &d.options, len(d.columns), d.lineEnd.last()
	segment := d.data[d.position:end]
	if width == 0 || d.lineEnd != endLF || bytes.IndexByte(segment, o.Quote) >= 0 || bytes.IndexByte(segment, '\r') >= 0 ||
		o.Escape != o.Quote && bytes.IndexByte(segment, o.Escape) >= 0 {
		return false
	}
	rows := (len(d.marks) - 1) / width
	if rows == 0 || rows != bytes.Count(segment, []byte{last}) {
		return false
	}
	data, marks := d.data, d.marks[:rows*width+1]
	for at := width; at < len(marks); at += width {
		if data[marks[at]] != last {
			return false
		}
	}
	d.rows = rowSet{count: rows, before: marks, after: marks[1:], ends: marks[width:], endStride: width, start: d.position}
	d.position = int(marks[rows*width]) + 1
	return true
}

package copyformat

import (
	"bytes"
	"math/bits"

	"github.com/weirdb/weir/sql/types"
)

// segmentBytes is the text of about one batch.
const segmentBytes = 64 << 10

// maxValues bounds a batch once the columns that its rows leave out are filled in.
const maxValues = 2 << 20

// splitRegular finds the rows of the next segment, 64 bytes at a time. It takes
// none, and leaves them to splitAny, if one is faulty, if the first is longer
// than a segment, or if an escape may hide a separator.
func (d *Decoder) splitRegular() bool {
	o, width := &d.options, len(d.columns)
	segment := d.classifySegment()
	if len(segment) == 0 || o.Escape != o.Quote && bytes.IndexByte(segment, o.Escape) >= 0 {
		return false
	}
	rows, hasQuotes, ok := d.sift()
	if !ok || rows == 0 {
		return false
	}
	d.marks = types.Resized(d.marks, 1+len(segment)+blockBytes)
	d.marks[0] = int32(d.position - 1)
	if positionsOf(d.marks[1:], d.separators, int32(d.position)) < rows*width {
		return false
	}
	data, marks, last := d.data, d.marks[:rows*width+1], d.lineEnd.last()
	for at := width; at < len(marks); at += width {
		if data[marks[at]] != last {
			return false
		}
	}
	d.rows = rowSet{count: rows, before: marks, after: marks[1:], ends: marks[width:], endStride: width, start: d.position}
	if hasQuotes || d.lineEnd == endCRLF {
		d.trimFields(marks, hasQuotes)
	}
	if hasQuotes && !d.unescapeOddities(marks) {
		return false
	}
	d.position = int(marks[rows*width]) + 1
	return true
}

// classifySegment fills d.blocks from the next lines, and returns those.
func (d *Decoder) classifySegment() []byte {
	o, last := &d.options, d.lineEnd.last()
	segment := d.data[d.position:min(d.position+d.segment, d.end)]
	segment = segment[:bytes.LastIndexByte(segment, last)+1]
	whole := len(segment) / blockBytes
	d.blocks = types.Resized(d.blocks, whole+1)

	wanted := [4]byte{o.Delimiter, o.Quote, last, '\r' + '\n' - last}
	var tail [blockBytes]byte
	n := copy(tail[:], segment[whole*blockBytes:])
	for i := n; i < blockBytes; i++ {
		tail[i] = d.filler
	}
	plain, plainTail := classify(d.blocks[:whole], segment, wanted), classify(d.blocks[whole:], tail[:], wanted)
	if !d.checked && (!plain || !plainTail) {
		if d.checkEncoding(); d.atEnd != nil {
			return d.classifySegment()
		}
	}
	return segment
}

// fillerFor returns a plain byte that means nothing under the options.
func fillerFor(o *Options) byte {
	c := byte('A')
	for c == o.Delimiter || c == o.Quote {
		c++
	}
	return c
}

// sift finds the separators, which are the delimiters and line ends outside
// quotes, and the oddities, which mark the fields that need unescaping: each
// backslash of the text format, and in CSV each quote but those around a whole field.
func (d *Decoder) sift() (rows int, hasQuotes, ok bool) {
	d.separators, d.oddities = types.Resized(d.separators, len(d.blocks)), types.Resized(d.oddities, len(d.blocks))
	separators, oddities := d.separators[:len(d.blocks)], d.oddities[:len(d.blocks)]
	var quotes, breaks uint64
	for i, b := range d.blocks {
		separators[i], quotes, breaks = b.delimiters|b.lineEnds, quotes|b.quotes, breaks|b.otherBreaks
		rows += bits.OnesCount64(b.lineEnds)
	}
	switch {
	case quotes == 0:
	case d.options.Format == CSV:
		rows = d.siftQuotes(separators, oddities)
	case !d.siftBackslashes(separators, oddities):
		return 0, true, false
	}
	return rows, quotes != 0, breaks == 0 && d.lineEnd != endCRLF || d.breaksAreProper()
}

// following returns the bits of the bytes that follow those of word, given the word before it.
func following(word, previous uint64) uint64 { return word<<1 | previous>>63 }

// siftQuotes removes what is quoted from the separators and from the blocks' line breaks, and counts the rows.
func (d *Decoder) siftQuotes(separators, oddities []uint64) (rows int) {
	var inside, closing uint64
	separator := uint64(1) << 63 // The segment starts a field.
	blocks := d.blocks
	separators, oddities = separators[:len(blocks)], oddities[:len(blocks)]
	for i := range blocks {
		b := &blocks[i]
		// A byte is inside if the number of quotes up to and including it is odd.
		quotes := b.quotes
		odd := quotes ^ quotes<<1
		odd ^= odd << 2
		odd ^= odd << 4
		odd ^= odd << 8
		odd ^= odd << 16
		inside = odd ^ odd<<32 ^ uint64(int64(inside)>>63)
		lineEnds, otherBreaks, outside := b.lineEnds&^inside, b.otherBreaks&^inside, separators[i]&^inside
		openedLate := quotes & inside &^ following(outside, separator)
		closedEarly := following(quotes&^inside, closing) &^ (outside | otherBreaks)
		b.lineEnds, b.otherBreaks, separators[i], oddities[i] = lineEnds, otherBreaks, outside, openedLate|closedEarly
		separator, closing, rows = outside, quotes&^inside, rows+bits.OnesCount64(lineEnds)
	}
	return rows
}

// siftBackslashes reports whether no backslash comes before a separator or a line break.
func (d *Decoder) siftBackslashes(separators, oddities []uint64) bool {
	var hidden, previous uint64
	for i, b := range d.blocks {
		hidden |= following(b.quotes, previous) & (separators[i] | b.otherBreaks)
		oddities[i], previous = b.quotes, b.quotes
	}
	return hidden == 0
}

// breaksAreProper reports whether all line breaks are of the first line's kind.
func (d *Decoder) breaksAreProper() bool {
	var stray, previous uint64
	for _, b := range d.blocks {
		if d.lineEnd == endCRLF {
			stray |= following(b.otherBreaks, previous) ^ b.lineEnds
		} else {
			stray |= b.otherBreaks
		}
		previous = b.otherBreaks
	}
	return stray == 0
}

// trimFields gives the rows bounds of their own, which leave out the CR of a
// line's end and the quotes around a field.
func (d *Decoder) trimFields(marks []int32, hasQuotes bool) {
	s, spare, width := &d.rows, &d.spare, len(d.columns)
	fields := len(marks) - 1
	spare.after = types.Resized(spare.after, fields)
	if s.after = spare.after; hasQuotes {
		spare.before, spare.literal = types.Resized(spare.before, fields), types.Resized(spare.literal, fields)
		s.before, s.literal = spare.before, spare.literal
	}
	if hasQuotes && d.options.Format == CSV {
		s.trimQuotes(marks, d.data, d.options.Quote)
	} else if copy(s.after, marks[1:]); hasQuotes {
		copy(s.before, marks)
		clear(s.literal)
	}
	for i := width - 1; i < fields && d.lineEnd == endCRLF; i += width {
		s.after[i]--
	}
}

func (s *rowSet) trimQuotes(marks []int32, data []byte, quote byte) {
	start, ends := marks[0], marks[1:]
	before, after, literal := s.before[:len(ends)], s.after[:len(ends)], s.literal[:len(ends)]
	for i, end := range ends {
		quoted := data[start+1] == quote
		quotes := int32(types.BoolInt(quoted))
		literal[i], before[i], after[i], start = quoted, start+quotes, end-quotes, end
	}
}

// unescapeOddities points each field that has an oddity at its plain text, and reports whether all are valid.
func (d *Decoder) unescapeOddities(marks []int32) bool {
	s, done := &d.rows, -1
	passed := 0 // the separators before the block
	// An escape of the text format can be wrong in any column.
	ignores := d.ignored != nil && d.options.Format == CSV
	for i, oddities := range d.oddities {
		for ; oddities != 0; oddities &= oddities - 1 {
			below := oddities ^ (oddities - 1)
			field := passed + bits.OnesCount64(d.separators[i]&below)
			if field == done || field >= len(s.after) || ignores && d.ignored[uint32(field)%uint32(len(d.ignored))] {
				continue
			}
			start := int(marks[field]) + 1
			start, end, literal := d.plainText(start, d.withoutReturn(start, int(marks[field+1])))
			s.before[field], s.after[field], s.literal[field], done = int32(start-1), int32(end), literal, field
		}
		passed += bits.OnesCount64(d.separators[i])
	}
	valid := d.escapeErr == nil
	d.escapeErr = nil
	return valid
}

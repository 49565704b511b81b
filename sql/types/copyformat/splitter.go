package copyformat

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"github.com/weirdb/weir/sql"
)

const (
	// chunkBytes is large enough to spread the cost of a hand-off, and small enough to stay in a core's cache.
	chunkBytes = 192 << 10
	// padding lets the decoders load whole blocks and words past the end of the data.
	padding = 128
	// chunkCapacity has room for the message that fills a chunk.
	chunkCapacity = chunkBytes + 64<<10 + padding
)

// A lineEnd is how the first line of the data ends, and so how all must.
type lineEnd uint8

const (
	endUnknown lineEnd = iota
	endLF
	endCRLF
	endCR
)

// last returns the last byte of a line.
func (e lineEnd) last() byte {
	if e == endCR {
		return '\r'
	}
	return '\n'
}

func (e lineEnd) text() string { return [...]string{"\n", "\n", "\r\n", "\r"}[e] }

// A Chunk is some whole rows. The last chunk may instead end in the middle of a broken one.
type Chunk struct {
	data []byte
	// line counts the lines before the chunk, or in the binary format the rows.
	line    int64
	lineEnd lineEnd
	first   bool
}

var chunks = sync.Pool{New: func() any { return &Chunk{data: make([]byte, 0, chunkCapacity)} }}

// Release recycles the chunk, and with it the strings that were decoded from it.
func (c *Chunk) Release() {
	if cap(c.data) <= 4*chunkCapacity {
		c.data = c.data[:0]
		chunks.Put(c)
	}
}

// A Splitter cuts COPY data, which arrives in any pieces, into chunks. It is
// the serial part of a load, so it looks at as little as it can.
type Splitter struct {
	options  Options
	relation string
	pending  *Chunk
	// cutAt is the size at which to look for the end of a row. It starts at
	// chunkBytes, and doubles while there is none.
	cutAt, chunkBytes int
	maxRowBytes       int
	line              int64
	lineEnd           lineEnd
	started           bool
	// ended is set once the data has marked its own end.
	ended bool
	err   error
}

// NewSplitter returns a splitter for a COPY into the named relation.
func NewSplitter(options Options, relation string) *Splitter {
	return &Splitter{options: options, relation: relation, pending: chunks.Get().(*Chunk), cutAt: chunkBytes, chunkBytes: chunkBytes, maxRowBytes: sql.MaxValueBytes}
}

// Write takes a first part of data, and returns the rest. Call Next before writing that.
func (s *Splitter) Write(data []byte) (rest []byte) {
	n := min(len(data), chunkCapacity-chunkBytes-padding)
	switch {
	case s.err != nil, s.ended && s.options.Format != Binary:
	case s.ended && n > 0:
		s.err = errAfterTrailer
	case s.options.charset != nil:
		s.pending.data, s.err = s.options.appendDecoded(s.pending.data, data[:n])
	default:
		s.pending.data = append(s.pending.data, data[:n]...)
	}
	return data[n:]
}

// Pending returns the number of bytes that are in no chunk yet, which a long row makes large.
func (s *Splitter) Pending() int { return len(s.pending.data) }

// Next returns a chunk, or nil if more data is needed. With final, there is no more, and it returns the last chunk.
func (s *Splitter) Next(final bool) (*Chunk, error) {
	if s.err != nil {
		return nil, s.locate(s.err, int64(bytes.Count(s.pending.data, []byte{s.lineEnd.last()})))
	}
	if s.ended || !final && len(s.pending.data) < s.cutAt {
		return nil, nil
	}
	cut := s.cutLines
	if s.options.Format == Binary {
		cut = s.cutBinary
	}
	end, lines, err := cut(final)
	switch {
	case err != nil:
		return nil, s.locate(err, lines)
	case end == 0 && !final && !s.ended:
		if len(s.pending.data) > s.maxRowBytes {
			return nil, s.locate(sql.Errorf(sql.ProgramLimitExceeded, "a row of COPY data is longer than %d MiB", s.maxRowBytes>>20).
				WithHint("Look for a quote that is never closed."), 0)
		}
		s.cutAt = min(2*len(s.pending.data), s.maxRowBytes+1)
		return nil, nil
	}
	chunk := s.pending
	s.ended = s.ended || final
	if s.pending = new(Chunk); !s.ended {
		s.pending = chunks.Get().(*Chunk)
		s.pending.data = append(s.pending.data, chunk.data[end:]...)
	}
	*chunk = Chunk{data: slices.Grow(chunk.data[:end], padding), line: s.line, lineEnd: s.lineEnd, first: !s.started}
	s.line, s.started, s.cutAt = s.line+lines, true, s.chunkBytes
	return chunk, nil
}

func (s *Splitter) locate(err error, linesBefore int64) error {
	if linesBefore == inFileHeader {
		return err
	}
	return within(err, fmt.Sprintf("COPY %s, line %d", s.relation, s.line+linesBefore+1))
}

func within(err error, where string) error {
	located := *sql.AsError(err)
	located.Where, located.Position = where, 0
	return &located
}

// cutLines returns where the last whole row ends, and how many lines lie before that.
func (s *Splitter) cutLines(final bool) (end int, lines int64, err error) {
	data := s.pending.data
	if s.lineEnd == endUnknown {
		if s.lineEnd = s.firstLineEnd(data, final); s.lineEnd == endUnknown {
			return 0, 0, nil
		}
	}
	if end = len(data); !final {
		end = s.lastRowEnd(data)
	}
	if marker := s.endMarker(data[:end]); marker >= 0 {
		// In CSV the marker is data unless it comes last, so it waits for what follows.
		end, s.ended = marker, s.options.Format == Text
	}
	return end, int64(bytes.Count(data[:end], []byte{s.lineEnd.last()})), nil
}

// lineBreaks calls visit with the position of each CR and LF that is not quoted or escaped, while it returns true.
func (o *Options) lineBreaks(data []byte, visit func(at int) bool) {
	quoted := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case o.Format == Text && c == '\\':
			i++
		case quoted && c == o.Escape && i+1 < len(data) && (data[i+1] == o.Quote || data[i+1] == o.Escape):
			i++
		case c == o.Quote:
			quoted = !quoted
		case (c == '\r' || c == '\n') && !quoted && !visit(i):
			return
		}
	}
}

func (s *Splitter) firstLineEnd(data []byte, final bool) (end lineEnd) {
	s.options.lineBreaks(data, func(at int) bool {
		switch {
		case data[at] == '\n':
			end = endLF
		case at+1 < len(data) && data[at+1] == '\n':
			end = endCRLF
		case at+1 < len(data) || final:
			end = endCR
		}
		return false
	})
	if end == endUnknown && final {
		return endLF
	}
	return end
}

// lastRowEnd searches backwards where the count of quotes or backslashes tells whether a line break ends a row.
func (s *Splitter) lastRowEnd(data []byte) (end int) {
	o, last := &s.options, s.lineEnd.last()
	if o.Escape != o.Quote {
		o.lineBreaks(data, func(at int) bool {
			if data[at] == last {
				end = at + 1
			}
			return true
		})
		return end
	}
	quotes := 0
	if o.Format == CSV {
		quotes = bytes.Count(data, []byte{o.Quote})
	}
	for {
		at := bytes.LastIndexByte(data, last)
		if at < 0 {
			return 0
		}
		if o.Format == CSV {
			quotes -= bytes.Count(data[at:], []byte{o.Quote})
		} else {
			quotes = at - len(bytes.TrimRight(data[:at], `\`))
		}
		if quotes%2 == 0 {
			return at + 1
		}
		data = data[:at]
	}
}

// endMarker returns the position of the line `\.` that ends the data, or -1.
func (s *Splitter) endMarker(data []byte) int {
	const marker = `\.`
	lineEnd, from := []byte(s.lineEnd.text()), 0
	if s.options.Format == CSV {
		from = max(0, len(bytes.TrimSuffix(data, lineEnd))-len(marker))
	}
	for {
		found := bytes.Index(data[from:], []byte(marker))
		if found < 0 {
			return -1
		}
		at := from + found
		from = at + len(marker)
		endsLine := from == len(data) || bytes.HasPrefix(data[from:], lineEnd)
		if endsLine && (at == 0 || data[at-1] == s.lineEnd.last() && s.lastRowEnd(data[:at]) == at) {
			return at
		}
	}
}

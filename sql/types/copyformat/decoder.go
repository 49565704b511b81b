package copyformat

import (
	"bytes"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/types"
)

// A Decoder turns chunks into batches, on one goroutine. It gives the rows
// before a fault first, so the earliest fault of any kind is the one reported.
type Decoder struct {
	options  Options
	relation string
	columns  []types.Column
	format   *types.Format
	// markersParse is set if NULL or the default is spelled as a number, a date or a boolean could be.
	markersParse bool
	// bytewise is set if splitRegular is of no use, as for rows of no columns.
	bytewise bool
	filler   byte
	// segment is segmentBytes, or less after Widen.
	segment int
	// ignored is nil, or flags the columns that are left as empty text.
	ignored []bool

	chunkState
	skipping
	batch    *types.Batch
	defaults [][]bool

	blocks []block
	// separators and oddities have a bit for each byte of the blocks; see sift.
	separators, oddities []uint64
	marks                []int32
	others               []int32
	fields               types.Fields
	rows                 rowSet
	// spare keeps the buffers of rows, which at times borrows marks instead.
	spare rowSet
}

type chunkState struct {
	chunk *Chunk
	// data[:whole] is the chunk, of which data[:end] is valid text. Unescaped values follow it.
	data                 []byte
	position, end, whole int
	line                 int64
	lineEnd              lineEnd
	header               bool
	// checked is set once the encoding of the whole chunk is; plain ASCII needs no check.
	checked bool
	// closed is set if the last line had no end, and was given one.
	closed bool
	// strayQuote is set, for the plain option, once a quote is not around a whole field.
	strayQuote bool
	// err is reported once the rows before it are taken, and atEnd once all rows are.
	err, atEnd, escapeErr error
}

// NewDecoder returns a decoder of the given columns of the named relation.
func NewDecoder(options Options, relation string, columns []types.Column, format *types.Format) *Decoder {
	shape := make([]types.Type, len(columns))
	for i, column := range columns {
		shape[i] = column.Type
	}
	d := &Decoder{options: options, relation: relation, columns: columns, format: format, filler: fillerFor(&options), bytewise: len(columns) == 0,
		markersParse: strings.ContainsAny(options.Null+options.Default, "0123456789tf"),
		batch:        types.NewBatch(shape...), segment: segmentBytes}
	if options.HasDefault {
		d.defaults = make([][]bool, len(columns))
	}
	return d
}

// Widen says how many columns the rows will have in the end. If they leave out
// most of them, batches get fewer rows: a field may be a single byte.
func (d *Decoder) Widen(columns int) {
	d.segment = min(segmentBytes, maxValues*max(1, len(d.columns))/max(1, columns))
}

// Ignore says that nothing reads some columns. Those in which no value can be wrong are then not built.
func (d *Decoder) Ignore(columns []int) {
	for _, c := range columns {
		if t := d.columns[c].Type; (t.Is(types.Text) || t.Is(types.Varchar)) && t.Mod == 0 && !d.options.plain && !d.options.HasDefault {
			if d.ignored == nil {
				d.ignored = make([]bool, len(d.columns))
			}
			d.ignored[c] = true
		}
	}
}

// Start moves on to a chunk.
func (d *Decoder) Start(chunk *Chunk) {
	d.fields.Recycle()
	d.batch.Len, d.skips, d.counted, d.lines = 0, nil, 0, 0
	d.chunkState = chunkState{chunk: chunk, data: chunk.data, line: chunk.line, lineEnd: chunk.lineEnd, header: chunk.first && d.options.Header}
	if d.options.Format == Binary {
		if chunk.first {
			d.position, _ = headerLength(d.data) // The splitter has checked it.
		}
		return
	}
	if n := len(d.data); n == 0 && d.header || n > 0 && (d.data[n-1] != d.lineEnd.last() || d.options.endsInBackslash(d.data[:n-1])) {
		d.data, d.closed = slices.Grow(append(d.data, d.lineEnd.text()...), padding-2), true
	}
	d.end, d.whole = len(d.data), len(d.data)
}

func (o *Options) endsInBackslash(data []byte) bool {
	return o.Format == Text && (len(data)-len(bytes.TrimRight(data, `\`)))%2 == 1
}

// checkEncoding ends the chunk's rows before its first byte that is not valid text.
func (d *Decoder) checkEncoding() {
	rest := types.Borrow(d.data[d.position:d.end])
	if bad := types.InvalidOffset(rest); bad >= 0 {
		if d.end = d.position + bad; d.closed {
			rest = strings.TrimSuffix(rest, d.lineEnd.text())
		}
		d.atEnd = types.CheckText(rest[bad:])
	}
	d.checked = true
}

// Next returns the chunk's next batch, or nil at its end. Its strings borrow the chunk, and last until the next Start at most.
func (d *Decoder) Next() (*types.Batch, error) {
	if d.options.Format == Binary {
		d.line += int64(d.batch.Len)
	}
	for d.batch.Len = 0; d.batch.Len == 0; {
		switch {
		case d.err != nil:
			return nil, d.err
		case d.options.Format == Binary && d.position < len(d.data):
			d.nextBinary()
		case d.position < d.end || d.atEnd != nil:
			d.nextLines()
		default:
			return nil, nil
		}
	}
	for c, column := range d.batch.Columns {
		if column.Truncate(d.batch.Len); d.defaults != nil {
			d.defaults[c] = d.defaults[c][:d.batch.Len]
		}
	}
	return d.batch, nil
}

// Defaults returns, for each column of the last batch, which rows ask for its default. It is nil without the DEFAULT option.
func (d *Decoder) Defaults() [][]bool { return d.defaults }

func (d *Decoder) nextLines() {
	d.kept = d.kept[:0]
	if d.header || d.bytewise || !d.splitRegular() {
		if !d.checked {
			d.checkEncoding()
		}
		if d.err = d.splitAny(); d.rows.count == 0 && d.err == nil {
			d.failAtEnd()
			return
		}
	}
	if d.header {
		if d.header = false; d.err == nil && d.options.MatchHeader {
			d.err = d.matchHeader()
		}
		return
	}
	if d.batch.Len = d.rows.count; d.options.ignoresErrors {
		d.parseSkipping()
	} else {
		d.parseColumns()
	}
}

func (d *Decoder) parseColumns() {
	for c := 0; c < len(d.columns) && d.batch.Len > 0; c++ {
		d.parseColumn(c)
		if d.options.plain && (d.strayQuote || d.err == nil && !d.isPlainColumn(d.batch.Columns[c], &d.fields)) {
			d.batch.Len, d.err = 0, errNotPlain
		}
	}
	if d.options.plain && d.hasEmptyRow() {
		d.batch.Len, d.err = 0, errNotPlain
	}
}

// failAtEnd reports a last row that never ends.
func (d *Decoder) failAtEnd() {
	if d.atEnd != nil {
		d.rows.ends = append(d.rows.ends[:0], int32(d.end))
		d.err = d.locateField(d.atEnd, 0, -1, nil)
		return
	}
	d.rows.ends = append(d.rows.ends[:0], int32(d.end-int(types.BoolInt(d.closed))))
	d.err = d.Locate(badFormat("unterminated CSV quoted field"), 0)
}

func (d *Decoder) matchHeader() error {
	if len(d.rows.before) != len(d.columns) {
		return d.Locate(badFormat("wrong number of fields in header line: got %d, expected %d", len(d.rows.before), len(d.columns)), 0)
	}
	for c, column := range d.columns {
		switch name := d.column(c, 1).Text(0); {
		case name == d.options.Null && !d.rows.literal[c]:
			return d.Locate(badFormat(`column name mismatch in header line field %d: got null value ("%s"), expected "%s"`, c+1, name, column.Name), 0)
		case name != column.Name:
			return d.Locate(badFormat(`column name mismatch in header line field %d: got "%s", expected "%s"`, c+1, name, column.Name), 0)
		}
	}
	return nil
}

// parseColumn fills one column. A bad value cuts the batch short of its row, unless that is to be skipped.
func (d *Decoder) parseColumn(c int) {
	o, v := &d.options, d.batch.Columns[c]
	if flagged(d.ignored, c) {
		v.Resize(d.batch.Len)
		return
	}
	fields := d.column(c, d.batch.Len)
	d.others = v.SetCommon(fields, d.format, d.others[:0])
	if len(d.others) < fields.Len && (d.markersParse || v.Type.Class() == types.Strings) {
		common := len(d.others)
		if d.others = fields.AppendEqual(d.others, o.Null); o.HasDefault {
			d.others = fields.AppendEqual(d.others, o.Default)
		}
		if common > 0 || o.HasDefault {
			slices.Sort(d.others)
		}
	}
	if o.HasDefault {
		d.defaults[c] = types.Resized(d.defaults[c], fields.Len)
		clear(d.defaults[c])
	}
	for _, row := range d.others {
		text := fields.Text(int(row))
		if meaning := d.meaning(text, int(row), c); meaning != aValue {
			if v.SetNull(int(row)); meaning == aDefault {
				d.defaults[c][row] = true
			}
		} else if err := v.SetText(int(row), text, d.format); err != nil && (o.skips(err) || o.ignoresErrors && d.bad[row]) {
			d.skip(int(row), c, text)
		} else if err != nil {
			d.batch.Len, d.err = int(row), d.locateField(err, int(row), c, &text)
			return
		}
	}
}

// What the text of a field stands for.
const (
	aValue = iota
	aNull
	aDefault
)

func (d *Decoder) meaning(text string, row, c int) int {
	o, literal := &d.options, flagged(d.rows.literal, row*len(d.columns)+c)
	switch {
	case text == o.Null && (literal && flagged(o.forceNull, c) || !literal && !flagged(o.forceNotNull, c)):
		return aNull
	case o.HasDefault && text == o.Default && !literal:
		return aDefault
	default:
		return aValue
	}
}

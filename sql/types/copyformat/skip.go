package copyformat

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A Skip is a row that ON_ERROR ignore leaves out, with its first value that is not of its column's type.
type Skip struct {
	Line         int64
	Column, Text string
	row          int
}

// skipping is a decoder's state under ON_ERROR ignore.
type skipping struct {
	// skips are those of the chunk so far, and bad marks the rows in hand that have one.
	skips []Skip
	bad   []bool
	// kept has the row in hand behind each row of the batch. It is empty if none was left out.
	kept  []int32
	sound *types.Batch
	// lines is the number of line ends in the chunk's first counted bytes.
	counted int
	lines   int64
}

// skips reports whether a value's error only costs its row. One that weir does not support is not a bad value.
func (o *Options) skips(err error) bool {
	return o.ignoresErrors && sql.AsError(err).Code != sql.FeatureNotSupported
}

// skip notes a bad value. Columns are parsed in order, so a row's first one counts.
func (d *Decoder) skip(row, c int, text string) {
	if d.batch.Columns[c].SetNull(row); !d.bad[row] {
		d.bad[row] = true
		d.skips = append(d.skips, Skip{Column: d.columns[c].Name, Text: strings.Clone(shown(text)), row: row})
	}
}

// parseSkipping parses the rows in hand, and takes the bad ones out of the batch.
func (d *Decoder) parseSkipping() {
	d.bad = types.Resized(d.bad, d.batch.Len)
	clear(d.bad)
	earlier := len(d.skips)
	d.parseColumns()
	// An error that is not skipped has cut the batch short.
	fresh := slices.DeleteFunc(d.skips[earlier:], func(s Skip) bool { return s.row >= d.batch.Len })
	if d.skips, d.bad = d.skips[:earlier+len(fresh)], d.bad[:d.batch.Len]; len(fresh) == 0 {
		return
	}
	slices.SortFunc(fresh, func(a, b Skip) int { return cmp.Compare(a.row, b.row) })
	for i := range fresh {
		end := d.rows.end(fresh[i].row)
		d.lines += int64(bytes.Count(d.data[d.counted:end], []byte{d.lineEnd.last()}))
		d.counted, fresh[i].Line = end, d.line+d.lines+1
	}
	for row, bad := range d.bad {
		if bad {
			continue
		}
		for _, defaults := range d.defaults {
			defaults[len(d.kept)] = defaults[row]
		}
		d.kept = append(d.kept, int32(row))
	}
	if d.sound == nil {
		d.sound = types.NewBatch(d.batch.Types()...)
	}
	d.sound.Gather(d.batch, d.kept)
	d.batch, d.sound = d.sound, d.batch
}

// inHand returns the position, among the rows that were split, of a row of the last batch.
func (d *Decoder) inHand(row int) int {
	if len(d.kept) == 0 {
		return row
	}
	return int(d.kept[row])
}

// Skips returns the rows of the chunk that were left out: those before a row of
// the last batch, or with -1 all so far. The caller may keep them.
func (d *Decoder) Skips(before int) []Skip {
	if before < 0 || len(d.skips) == 0 {
		return d.skips
	}
	end, _ := slices.BinarySearchFunc(d.skips, d.lineNumber(d.inHand(before)), func(s Skip, line int64) int { return cmp.Compare(s.Line, line) })
	return d.skips[:end]
}

// A SkipCounter holds one COPY to its REJECT_LIMIT, and tells the client what LOG_VERBOSITY asks for.
type SkipCounter struct {
	Options  Options
	Relation string
	Notice   func(*sql.Error)
	count    int64
}

// Add takes the next skipped rows, in order.
func (c *SkipCounter) Add(skips []Skip) error {
	for _, s := range skips {
		if c.Options.verbosity == verbose {
			c.Notice(sql.Errorf(sql.SuccessfulCompletion,
				`skipping row due to data type incompatibility at line %d for column "%s": "%s"`, s.Line, s.Column, s.Text))
		}
		if c.count++; c.Options.rejectLimit > 0 && c.count > c.Options.rejectLimit {
			err := sql.Errorf(sql.InvalidTextRepresentation, "skipped more than REJECT_LIMIT (%d) rows due to data type incompatibility", c.Options.rejectLimit)
			return within(err, fmt.Sprintf(`COPY %s, line %d, column %s: "%s"`, c.Relation, s.Line, s.Column, s.Text))
		}
	}
	return nil
}

// Finish reports the total.
func (c *SkipCounter) Finish() {
	if c.count == 0 || c.Options.verbosity == silent {
		return
	}
	rows := "rows were"
	if c.count == 1 {
		rows = "row was"
	}
	c.Notice(sql.Errorf(sql.SuccessfulCompletion, "%d %s skipped due to data type incompatibility", c.count, rows))
}

package discard

import (
	"github.com/weirdb/weir/export/target"
)

// Destination is a target.Destination, and its own target.Target for every stream.
type Destination struct {
	target.Remote
	target.Unbuffered
}

// NewTarget implements target.Destination.
func (d Destination) NewTarget(target.Source, func(target.Cursor) error) target.Target { return d }

// Open implements target.Target.
func (Destination) Open(stored target.Cursor) (target.Cursor, error) {
	return target.Cursor{Row: stored.Row}, nil
}

// Deliver implements target.Target.
func (Destination) Deliver(rows *target.Rows) (target.Cursor, error) {
	cursor := target.Cursor{Row: rows.First - 1}
	var block target.Block
	for {
		if more, err := rows.Take(&block); !more {
			return cursor, err
		}
		cursor.Row = block.Last
	}
}

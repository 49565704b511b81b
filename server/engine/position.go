package engine

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/storage"
)

// NoPosition is where a position is before its first move.
const NoPosition = math.MinInt64

// ErrMoved rejects a commit that expects a position to be where it no longer is.
var ErrMoved = sql.Errorf(sql.SerializationFailure, "could not serialize access, because another commit has moved the same position")

// A move sets a key, on the condition that it has the value From. No value is the same as an empty one.
type move struct{ Key, From, To []byte }

// Move makes the commit take a named position, such as an importer's offset, from one
// value to another. If it is not at the first, the commit fails with ErrMoved, on every
// node alike. A transaction moves each position once, and no savepoint undoes that.
func (t *Txn) Move(name string, from, to int64) {
	t.moves = append(t.moves, move{storage.PositionKey(name), encodePosition(from), encodePosition(to)})
}

func encodePosition(position int64) []byte {
	if position == NoPosition {
		return nil
	}
	return binary.LittleEndian.AppendUint64(nil, uint64(position))
}

// Position returns where durable commits have left a position, or NoPosition.
func (db *Database) Position(name string) (position int64, found bool, err error) {
	// Pebble shows a batch before its fsync.
	db.committer.turn.Lock()
	defer db.committer.turn.Unlock()
	switch value, _, err := db.store.Get(storage.PositionKey(name), nil); {
	case err != nil || len(value) == 0:
		return NoPosition, false, storageError(err)
	case len(value) != 8:
		return NoPosition, false, storageError(fmt.Errorf("%w: position %q", storage.ErrDamaged, name))
	default:
		return int64(binary.LittleEndian.Uint64(value)), true, nil
	}
}

// checkMoves rejects a proposal unless each of its keys has the value that it expects.
func (c *committer) checkMoves(p *proposal) error {
	for _, m := range p.moves {
		value, _, err := c.db.store.Get(m.Key, nil)
		if err != nil {
			return err
		}
		for _, earlier := range c.applied {
			for _, made := range earlier.moves {
				if bytes.Equal(made.Key, m.Key) {
					value = made.To
				}
			}
		}
		if !bytes.Equal(value, m.From) {
			return ErrMoved
		}
	}
	return nil
}

func (c *committer) storeMoves(p *proposal) {
	for _, m := range p.moves {
		c.batch.Set(m.Key, m.To)
	}
}

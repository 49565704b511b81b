package exec

import (
	"github.com/weirdb/weir/sql/types"
)

// A spilledJoin feeds a join whose build side does not fit. Both sides are
// clustered by key. The build side comes in blocks that fit, and each meets the
// probe rows up to its last hash.
//
// Rows of that last hash may have more matches in the next block, so they are
// carried over to it, along with whether they have had one. That also serves a
// join with no keys, or one in which a single key outgrows the memory.
type spilledJoin struct {
	build, probe *clusters
	// final says that the block is the last.
	final bool
	// earlier is the rows carried into this block, and later those carried out of it.
	earlier, later *shelf
	cursor         shelfCursor
	// sameHash says that the block ends with the hash of the rows carried into it.
	sameHash bool
	// carrying says that the batch in hand goes to later, so its fate is still open.
	carrying bool
	flags    types.Vector
	rows     types.Batch
}

// spill moves both sides to disk, and loads the first block.
func (j *join) spill() (err error) {
	carried := append(j.probe.rows.Types(), types.Bool.Type())
	s := &spilledJoin{earlier: j.run.newShelf(carried...), later: j.run.newShelf(carried...), flags: types.Vector{Type: types.Bool.Type()}}
	j.spilled = s
	s.build, s.probe = j.run.newClusters(j.build.rows.Types()...), j.run.newClusters(j.probe.rows.Types()...)
	if err := j.build.moveTo(s.build); err != nil {
		return err
	}
	if err := j.probe.moveTo(s.probe); err != nil {
		return err
	}
	return j.nextBlock()
}

// moveTo gives all of the side's rows to clusters, and leaves it empty.
func (s *joinSide) moveTo(to *clusters) error {
	s.rows.cursor.at = 0
	err := each(s.stream, func(rows *types.Batch) error {
		keys, err := s.keys.eval(rows)
		if err != nil {
			return err
		}
		return to.add(keys, rows)
	})
	s.discard()
	s.rows.free()
	s.memo.forget()
	if err != nil {
		return err
	}
	return to.finish()
}

// nextBlock hashes as many of the build side's remaining rows as fit.
func (j *join) nextBlock() error {
	s, side := j.spilled, j.build
	before := s.build.last
	side.rows.reset()
	for {
		hashes, err := s.build.peek()
		if err != nil {
			return err
		}
		if s.final = len(hashes) == 0; s.final || side.rows.Len > 0 && !side.rows.fits(side.overhead()) {
			break
		}
		side.rows.append(s.build.take(len(hashes)))
	}
	s.earlier, s.later, s.cursor.at, s.sameHash = s.later, s.earlier, 0, s.build.last == before
	s.later.reset()
	side.hashed, j.batch, j.probed, j.leftover = false, nil, false, 0
	return j.hashRows()
}

// stream returns the next probe rows for the block, or nil, and sets side.matched for them.
func (s *spilledJoin) stream(side *joinSide) (*types.Batch, error) {
	if err := s.carry(side); err != nil {
		return nil, err
	}
	carried, err := s.cursor.next(s.earlier)
	if err != nil {
		return nil, err
	}
	if carried != nil {
		flags := len(carried.Columns) - 1
		side.matched = side.matched[:0]
		for _, flag := range carried.Columns[flags].Ints {
			side.matched = append(side.matched, flag != 0)
		}
		s.carrying, s.rows = s.sameHash && !s.final, types.Batch{Len: carried.Len, Columns: carried.Columns[:flags:flags]}
		return &s.rows, nil
	}
	hashes, err := s.probe.peek()
	n := leading(hashes, func(hash int64) bool { return s.final || hash < s.build.last })
	if n == 0 {
		n = leading(hashes, func(hash int64) bool { return hash == s.build.last })
		s.carrying = n > 0
	}
	if n == 0 {
		return nil, err
	}
	side.matched = filled(side.matched, n, false)
	return s.probe.take(n), nil
}

// carry keeps the batch in hand for the next block, if it may have matches there.
func (s *spilledJoin) carry(side *joinSide) error {
	if !s.carrying {
		return nil
	}
	s.carrying = false
	s.flags.Reset()
	for _, matched := range side.matched {
		s.flags.AppendBool(matched)
	}
	return s.later.add(beside(new(types.Batch), side.source, &types.Batch{Columns: []*types.Vector{&s.flags}}))
}

// undecided reports whether the probe rows in hand may yet find a match in a later block.
func (s *spilledJoin) undecided() bool { return s != nil && s.carrying }

func (s *spilledJoin) close() {
	s.build.close()
	s.probe.close()
	s.earlier.reset()
	s.later.reset()
}

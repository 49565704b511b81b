package exec

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

const (
	// fewRows is a number of index lookups that is not worth avoiding.
	fewRows = 32
	// lookupCost is about how many rows a scan reads in the time of one lookup.
	lookupCost = 8
)

// A joinSide is one input of a join.
type joinSide struct {
	input          operator
	keys           *exprList
	keepsUnmatched bool

	// rows has what was read ahead, which is all of the input if complete is set.
	// Complete rows, and their hash table, last for as long as memo is valid.
	rows                     *buffer
	memo                     memo
	opened, complete, hashed bool
	// full says that no more rows fit.
	full bool

	// probe, if set, says how scan can be made to read only some keys.
	probe     *plan.Probe
	scan      *scan
	probeKeys types.Batch

	// heads has the first row of each key in index, and chain the next of each row.
	index        *aggregate.Index
	heads, chain []int32
	groups       []int32

	// picks are the rows of source that go into the next pairs. With padded,
	// some are absent. matched says which rows of source have had a match.
	source  *types.Batch
	picks   []int32
	padded  bool
	matched []bool
}

func (c *compiler) joinSide(node plan.Node, keys []expr.Expr, probe *plan.Probe) joinSide {
	side := joinSide{rows: c.newBuffer(node.Output()), probe: probe, index: aggregate.NewIndex(expr.TypesOf(keys))}
	side.memo = c.memoize(func() { side.input, side.keys = c.operator(node), c.exprList(keys, node.Output()) })
	if probe != nil {
		side.scan = c.scanOf(probe.Scan)
	}
	return side
}

// chooseSides decides which side is hashed, and leaves j.build nil if the join
// is empty. There are no statistics to go stale: it reads the sides by turns
// until one ends, and so learns which is the smaller.
func (j *join) chooseSides() error {
	left, right := &j.left, &j.right
	left.start()
	right.start()
	for !left.complete && !right.complete {
		behind := left
		if left.full && right.full {
			j.build, j.probe = right, left
			return nil
		}
		if left.full || left.rows.Len > right.rows.Len+fewRows && !right.full {
			behind = right
		}
		if err := behind.readAhead(behind.rows.Len + 1); err != nil {
			return err
		}
	}
	small, large := right, left
	if !right.complete || left.hashed {
		small, large = left, right
	}
	if small.rows.Len == 0 && !large.keepsUnmatched {
		j.build = nil
		return nil
	}
	narrowed, err := large.narrow(small)
	if err != nil {
		return err
	}
	switch {
	case j.isFilter():
		j.build, j.probe = right, left
	case !narrowed && !large.full && large.memo.depth() < small.memo.depth():
		// The larger side is the same for many outer rows, so it is hashed once if it fits.
		j.build, j.probe = small, large
		if err = large.readAhead(unlimited); large.complete {
			j.build, j.probe = large, small
		}
	case small == left && !left.hashed && left.memo.depth() >= right.memo.depth():
		// Rows come in the order of the left side where that costs little.
		j.build, j.probe = left, right
		if err = right.readAhead(types.BatchRows); right.complete {
			j.build, j.probe = right, left
		}
	default:
		j.build, j.probe = small, large
	}
	return err
}

// start prepares the side for another run of the join.
func (s *joinSide) start() {
	s.rows.cursor.at = 0
	if !s.complete || !s.memo.valid() {
		s.discard()
	}
}

func (s *joinSide) discard() {
	s.close()
	s.rows.reset()
	s.complete, s.hashed, s.full = false, false, false
	s.memo.keep()
}

func (s *joinSide) close() {
	if s.opened {
		s.input.close()
		s.opened = false
	}
	if s.scan != nil {
		s.scan.joinKeys = nil
	}
}

func (s *joinSide) pull() (*types.Batch, error) {
	if !s.opened {
		s.opened = true
		if err := s.input.open(); err != nil {
			return nil, err
		}
	}
	return s.input.next()
}

// overhead is about what the hash table takes for each row.
func (s *joinSide) overhead() int { return 16 + 16*len(s.keys.evaluators) }

// readAhead reads until the side has n rows, is complete or is full.
func (s *joinSide) readAhead(n int) error {
	for !s.complete && !s.full && s.rows.Len < n {
		batch, err := s.pull()
		if err != nil {
			return err
		}
		if s.complete = batch == nil; batch != nil {
			s.rows.append(batch)
			s.full = !s.rows.fits(s.overhead())
		}
	}
	return nil
}

// stream yields the rows that were read ahead, and then the rest.
func (s *joinSide) stream() (*types.Batch, error) {
	if batch := s.rows.read(); batch != nil || s.complete {
		return batch, nil
	}
	return s.pull()
}

// narrow restarts the side to read only the keys of other, if it can. It first
// scans for as long as the lookups would take, in case that reaches the end.
func (s *joinSide) narrow(other *joinSide) (narrowed bool, err error) {
	if s.probe == nil {
		return false, nil
	}
	if other.rows.Len > fewRows {
		err = s.readAhead(other.rows.Len * lookupCost)
	}
	if s.complete || err != nil {
		return false, err
	}
	keys, err := other.keys.eval(&other.rows.Batch)
	if err != nil {
		return false, err
	}
	// The scan copies several keys as it opens, and one stays as it is, because
	// other's keys are only ever computed again from the same row.
	return true, s.lookUp(keys)
}

// lookUp restarts the side to read only the rows with the given join keys.
func (s *joinSide) lookUp(keys *types.Batch) error {
	s.discard()
	s.memo.forget()
	s.probeKeys.Len, s.probeKeys.Columns = keys.Len, s.probeKeys.Columns[:0]
	for _, key := range s.probe.Keys {
		s.probeKeys.Columns = append(s.probeKeys.Columns, keys.Columns[key])
	}
	s.scan.joinIndex, s.scan.joinKeys, s.opened = s.probe.Index, &s.probeKeys, true
	return s.input.open()
}

// hashMatches reads and indexes the rows with the given join keys.
func (s *joinSide) hashMatches(keys *types.Batch) error {
	err := s.lookUp(keys)
	if err == nil {
		err = each(s.pull, func(rows *types.Batch) error {
			return s.rows.keep(rows, "The matches of one batch in a join under LIMIT")
		})
	}
	if err != nil {
		return err
	}
	return s.hash()
}

// hash indexes the rows that have been read. Rows with a NULL key are left out.
func (s *joinSide) hash() error {
	if s.source = &s.rows.Batch; s.hashed {
		return nil
	}
	s.index.Reset()
	s.chain = slices.Grow(s.chain[:0], s.rows.Len)
	for batch := s.rows.read(); batch != nil; batch = s.rows.read() {
		keys, err := s.keys.eval(batch)
		if err != nil {
			return err
		}
		s.groups = s.index.Insert(keys.Columns, keys.Len, s.groups)
		for _, column := range keys.Columns {
			for row, null := range column.Nulls {
				if null {
					s.groups[row] = absent
				}
			}
		}
		s.chain = append(s.chain, s.groups...)
	}
	s.heads = filled(s.heads, s.index.Len(), absent)
	for row, group := range slices.Backward(s.chain) {
		if group != absent {
			s.chain[row], s.heads[group] = s.heads[group], int32(row)
		}
	}
	s.hashed = true
	return nil
}

// find returns the first row that has each of the keys, reusing rows.
func (s *joinSide) find(keys *types.Batch, rows []int32) []int32 {
	rows = s.index.Find(keys.Columns, keys.Len, rows)
	for i, group := range rows {
		if group != absent {
			rows[i] = s.heads[group]
		}
	}
	return rows
}

func (s *joinSide) markPicks() {
	for _, row := range s.picks {
		s.matched[row] = true
	}
}

package exec

import (
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

const recursiveRows = "The rows of a recursive query"

// A spool keeps the rows of a WITH query for all its readers. It computes them
// only as they are asked for, so a LIMIT can end an endless recursion.
type spool struct {
	input    operator
	rows     *shelf
	memo     memo
	complete bool
}

// start begins again, unless the rows so far still hold.
func (s *spool) start() error {
	if s.memo.valid() {
		return nil
	}
	s.input.close()
	s.rows.reset()
	s.complete = false
	s.memo.keep()
	return s.input.open()
}

// extend adds one batch, or finds the end.
func (s *spool) extend() error {
	batch, err := s.input.next()
	if s.complete = batch == nil; batch == nil || err != nil {
		return err
	}
	return s.rows.add(batch)
}

func (s *spool) finish() error {
	err := s.start()
	for err == nil && !s.complete {
		err = s.extend()
	}
	return err
}

func (s *spool) close() {
	s.input.close()
	if !s.complete {
		s.memo.forget()
	}
}

// A with owns the spools of a WITH clause.
type with struct {
	operator
	spools    []*spool
	modifying []*spool
}

func (c *compiler) with(node *plan.With) operator {
	if c.ctes == nil {
		c.ctes = map[*plan.CTE]*spool{}
	}
	w := &with{}
	for _, cte := range node.CTEs {
		s := &spool{rows: c.run.newShelf(plan.TypesOf(cte.Reads)...)}
		s.memo = c.memoize(func() { s.input = c.branch(cte.Branch) })
		c.ctes[cte], w.spools = s, append(w.spools, s)
		// One that never ends would fill the disk.
		if c.recursions[cte] != nil {
			s.rows.pinned = recursiveRows
		}
		if cte.Modifies {
			w.modifying = append(w.modifying, s)
		}
	}
	w.operator = c.operator(node.Input)
	return w
}

// next runs the members that change data to their end once the query has ended.
func (w *with) next() (*types.Batch, error) {
	batch, err := w.operator.next()
	for i := len(w.modifying) - 1; i >= 0 && batch == nil && err == nil; i-- {
		err = w.modifying[i].finish()
	}
	return batch, err
}

func (w *with) close() {
	w.operator.close()
	for _, s := range w.spools {
		s.close()
	}
}

type cteScan struct {
	run    *run
	spool  *spool
	cursor shelfCursor
}

func (c *compiler) cteScan(node *plan.CTEScan) operator {
	s := c.ctes[node.CTE]
	c.used = append(c.used, s.memo.frames...)
	return &cteScan{run: c.run, spool: s}
}

func (s *cteScan) open() error {
	s.cursor.at = 0
	return s.spool.start()
}

func (s *cteScan) close() {}

func (s *cteScan) next() (*types.Batch, error) {
	err := s.run.canceled()
	if err == nil && s.cursor.at == s.spool.rows.len() && !s.spool.complete {
		err = s.spool.extend()
	}
	if err != nil {
		return nil, err
	}
	return s.cursor.next(s.spool.rows)
}

// A recursion yields its seed, and then runs its step on the rows of each round
// to get those of the next.
type recursion struct {
	seed, step, running operator
	// frame changes with every round.
	frame         *frame
	last, present *buffer
	seen          *keySet // nil for UNION ALL
	output        *picker
}

func (c *compiler) recursion(node *plan.Recursion) operator {
	if c.recursions == nil {
		c.recursions = map[*plan.CTE]*recursion{}
	}
	r := &recursion{
		seed: c.branch(node.Left), last: c.newBuffer(node.Columns), present: c.newBuffer(node.Columns),
		output: newPicker(node.Columns, node.Columns),
	}
	if !node.All {
		r.seen = c.newKeySet(plan.TypesOf(node.Columns))
	}
	c.recursions[node.CTE] = r
	c.within(nil, func(f *frame) {
		r.frame = f
		r.step = c.branch(node.Right)
	})
	r.running = r.seed
	return r
}

func (r *recursion) open() error {
	if r.seen != nil {
		r.seen.Reset()
	}
	r.present.reset()
	r.running = r.seed
	return r.running.open()
}

func (r *recursion) close() { r.running.close() }

func (r *recursion) next() (*types.Batch, error) {
	for {
		batch, err := r.running.next()
		switch {
		case err != nil || batch == nil && r.present.Len == 0:
			return nil, err
		case batch == nil:
			err = r.nextRound()
		case r.seen == nil:
			return batch, r.present.keep(batch, recursiveRows)
		default:
			if err = r.seen.keep(batch, recursiveRows); err == nil && len(r.seen.fresh) > 0 {
				batch = r.output.subset(batch, r.seen.fresh)
				return batch, r.present.keep(batch, recursiveRows)
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r *recursion) nextRound() error {
	r.running.close()
	r.last, r.present, r.running = r.present, r.last, r.step
	r.present.reset()
	r.frame.version++
	return r.running.open()
}

type workScan struct {
	recursion *recursion
	cursor    cursor
}

func (c *compiler) workScan(node *plan.WorkScan) operator {
	r := c.recursions[node.CTE]
	c.used = append(c.used, r.frame)
	return &workScan{recursion: r}
}

func (s *workScan) open() error { s.cursor.at = 0; return nil }
func (s *workScan) close()      {}

func (s *workScan) next() (*types.Batch, error) {
	rows := s.recursion.last
	return s.cursor.next(&rows.Batch), rows.run.canceled()
}

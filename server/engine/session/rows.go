package session

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// rows is a portal's place in its result. A result comes from the executor a
// batch at a time, or is stored whole in one batch.
type rows struct {
	batch *types.Batch
	next  int // the first row of batch that has not been passed
	// position counts the rows passed. It is the number of the current row,
	// unless a read has gone past the last.
	position int64
	pastEnd  bool
}

// forward passes up to limit rows of a portal to sink, or with a nil sink skips them.
func (s *Session) forward(p *portal, limit int64, sink RowSink, result *Result) (passed int64, err error) {
	if p.inner != nil {
		p = p.inner
	}
	if p.subscription != nil {
		return s.forwardChanges(p, limit, sink, result)
	}
	for r := &p.rows; passed < limit; {
		if r.batch == nil || r.next == r.batch.Len {
			if p.access == nil {
				r.pastEnd = true
				break
			}
			if err := s.pull(p); err != nil {
				return 0, err
			}
			continue
		}
		n, err := s.pass(r, limit-passed, sink, result)
		if err != nil {
			return 0, err
		}
		passed += n
	}
	return passed, nil
}

// pass gives sink up to limit rows of the present batch.
func (s *Session) pass(r *rows, limit int64, sink RowSink, result *Result) (n int64, err error) {
	n = min(limit, int64(r.batch.Len-r.next), types.BatchRows)
	if err = s.canceled(); err == nil && sink != nil {
		if err = s.admitRows(r.batch, r.next, r.next+int(n)); err == nil {
			err = sink.Rows(result, r.batch, r.next, r.next+int(n))
		}
	}
	r.next += int(n)
	r.position += n
	return n, err
}

// pull takes the executor's next batch, and releases the executor after the last.
func (s *Session) pull(p *portal) (err error) {
	p.rows.next = 0
	if p.rows.batch, err = p.executor.Next(); err != nil {
		return err
	}
	if p.rows.batch == nil {
		p.release()
	}
	return s.canceled()
}

// A collector is a RowSink that stores a result.
type collector struct {
	batch  *types.Batch
	bytes  int
	memory spill.Account
}

// newCollector returns a collector of p's result, whose memory counts until p is closed.
func newCollector(p *portal) *collector {
	columns := p.result.Columns
	list := make([]types.Type, len(columns))
	for i, column := range columns {
		list[i] = column.Type
	}
	return &collector{batch: types.NewBatch(list...), memory: spill.Account{Workspace: &p.memory}}
}

func (c *collector) Rows(_ *Result, batch *types.Batch, first, end int) error {
	c.bytes += batch.Footprint(first, end)
	if c.bytes > sql.MaxStoredResultBytes {
		return sql.Errorf(sql.ProgramLimitExceeded, "the stored rows of a cursor exceed %d bytes", sql.MaxStoredResultBytes).
			WithHint("A cursor without SCROLL and WITH HOLD stores no rows.")
	}
	if err := c.memory.Need(c.bytes, "The rows of one FETCH, or of a cursor with SCROLL or WITH HOLD,"); err != nil {
		return err
	}
	c.batch.AppendRange(batch, first, end)
	return nil
}

package exec

import (
	"math"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// unlimited is a number of rows that no input reaches.
const unlimited = math.MaxInt64 / 4

// A sort reads all its input when opened. If only the first rows are wanted, it
// keeps little more than those, and turns most others away on one comparison.
type sort struct {
	*sorter
	input  operator
	wanted int
	// trimmed says that rows starts with the best so far, in order.
	trimmed    bool
	contenders []int32
	copier     *picker
	output     *picker
}

func (c *compiler) sort(node *plan.Sort) *sort {
	layout := node.Input.Output()
	s := &sort{
		sorter: c.run.newSorter(plan.TypesOf(layout), newOrdering(node.Keys, layout)), input: c.operator(node.Input), wanted: unlimited,
		copier: newPicker(layout, layout), output: newPicker(layout, node.Columns),
	}
	if node.Source != nil {
		if at := plan.Position(node.Source.Columns, node.SourceKey); at >= 0 {
			source := c.scanOf(node.Source)
			source.sieve, source.sieveColumn = s, at
		}
	}
	return s
}

func (s *sort) open() error {
	s.reset()
	s.trimmed = false
	if err := drain(s.input, s.add); err != nil {
		return err
	}
	err := s.finish()
	s.pending = s.pending[:min(len(s.pending), s.wanted)]
	return err
}

func (s *sort) add(batch *types.Batch) error {
	if s.trimmed {
		if s.findContenders(batch); len(s.contenders) == 0 {
			return nil
		}
		batch = s.copier.subset(batch, s.contenders)
	}
	if err := s.sorter.add(batch); err != nil || s.rows.Len < 2*s.wanted {
		s.trimmed = s.trimmed && s.rows.Len > 0
		return err
	}
	best := s.copier.gather(&s.rows.Batch, s.ranker.sort(&s.rows.Batch, s.order)[:s.wanted])
	s.rows.reset()
	s.rows.append(best)
	s.trimmed = true
	return nil
}

// findContenders finds the rows that come before the last of the best so far.
func (s *sort) findContenders(batch *types.Batch) {
	s.contenders = slices.DeleteFunc(s.Sift(batch.Columns[s.order[0].column], s.contenders), func(row int32) bool {
		return s.order.compare(batch, int(row), &s.rows.Batch, s.wanted-1) >= 0
	})
}

// Sift implements Sieve: it drops the values of the first key that plainly come
// after the last of the best so far.
func (s *sort) Sift(values *types.Vector, rows []int32) []int32 {
	key, last := s.order[0], s.wanted-1
	limit := s.rows.Columns[key.column]
	switch class := values.Type.Class(); {
	case !s.trimmed || limit.IsNull(last):
		return aggregate.Span(rows, 0, values.Len())
	case class == types.Ints:
		return notBeyond(rows[:0], values.Ints, values, limit.Ints[last], key.descending)
	case class == types.Floats && !math.IsNaN(limit.Floats[last]):
		return notBeyond(rows[:0], values.Floats, values, limit.Floats[last], key.descending)
	}
	rows = rows[:0]
	for i := range values.Len() {
		if key.compare(values, i, limit, last) <= 0 {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

// notBeyond appends the rows that are not plainly after limit: NULL and NaN stay.
func notBeyond[T int64 | float64](rows []int32, values []T, column *types.Vector, limit T, descending bool) []int32 {
	for i := 0; i < len(values); i++ {
		if !column.MayHaveNulls() {
			i += countBeyond(values[i:], limit, descending)
		}
		if i < len(values) && (column.IsNull(i) || countBeyond(values[i:i+1], limit, descending) == 0) {
			rows = append(rows, int32(i))
		}
	}
	return rows
}

// countBeyond returns how many values, from the first on, are plainly after limit.
func countBeyond[T int64 | float64](values []T, limit T, descending bool) (n int) {
	for descending && n < len(values) && values[n] < limit {
		n++
	}
	for !descending && n < len(values) && values[n] > limit {
		n++
	}
	return n
}

func (s *sort) next() (*types.Batch, error) {
	if s.merger != nil {
		rows, err := s.merger.next()
		if rows == nil {
			return nil, err
		}
		return s.output.all(rows), nil
	}
	n := min(len(s.pending), types.BatchRows)
	if n == 0 {
		return nil, nil
	}
	rows := s.pending[:n]
	s.pending = s.pending[n:]
	return s.output.gather(&s.rows.Batch, rows), s.run.canceled()
}

func (s *sort) close() { s.reset() }

type limit struct {
	operator
	// sort is the input, if it can be told how many rows are wanted.
	sort          *sort
	count, offset expr.Evaluator
	skip, left    int
	ties          ordering
	last          *types.Batch
	view          view
}

func (c *compiler) limit(node *plan.Limit) operator {
	l := &limit{
		count: c.compile(node.Count, nil), offset: c.compile(node.Offset, nil),
		ties: newOrdering(node.Ties, node.Columns), last: newBatch(node.Columns),
	}
	if sorted := node.TopN(); sorted != nil {
		l.sort = c.sort(sorted)
		l.operator = c.metered(sorted, l.sort)
	} else {
		l.operator = c.operator(node.Input)
	}
	return l
}

func (l *limit) open() (err error) {
	if l.skip, err = rowCount(l.offset, 0, sql.InvalidRowCountInResultOffsetClause, "OFFSET"); err != nil {
		return err
	}
	if l.left, err = rowCount(l.count, unlimited, sql.InvalidRowCountInLimitClause, "LIMIT"); err != nil {
		return err
	}
	if l.last.Reset(); l.left == 0 {
		return nil
	}
	if l.sort != nil {
		l.sort.wanted = min(l.skip+l.left, unlimited)
	}
	return l.operator.open()
}

func rowCount(e expr.Evaluator, ifNull int, code sql.Code, clause string) (int, error) {
	if e == nil {
		return ifNull, nil
	}
	value, err := e.Eval(expr.OneRow)
	switch {
	case err != nil || value.IsNull(0):
		return ifNull, err
	case value.Ints[0] < 0:
		return 0, sql.Errorf(code, "%s must not be negative", clause)
	}
	return int(min(value.Ints[0], unlimited)), nil
}

func (l *limit) next() (*types.Batch, error) {
	for l.left > 0 || l.last.Len > 0 {
		batch, err := l.operator.next()
		if batch == nil || err != nil {
			return nil, err
		}
		first := min(l.skip, batch.Len)
		end := min(first+l.left, batch.Len)
		l.skip, l.left = l.skip-first, l.left-(end-first)
		if l.left == 0 && len(l.ties) > 0 {
			end = l.addTies(batch, end)
		}
		if first < end {
			return l.view.of(batch, first, end), nil
		}
	}
	return nil, nil
}

// addTies moves end past the rows that equal the last one counted. l.last holds
// that row for as long as more may follow.
func (l *limit) addTies(batch *types.Batch, end int) int {
	if l.last.Len == 0 {
		l.last.AppendRange(batch, end-1, end)
	}
	for ; end < batch.Len; end++ {
		if l.ties.compare(batch, end, l.last, 0) != 0 {
			l.last.Reset()
			break
		}
	}
	return end
}

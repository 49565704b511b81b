package exec

import (
	"math"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A windowFrame finds the rows that a call sees from each row.
type windowFrame struct {
	unit       ast.FrameUnit
	exclude    ast.Exclusion
	start, end frameBound
	window     *window
}

type frameBound struct {
	kind   ast.BoundKind
	offset expr.Evaluator
	// distance is the offset of ROWS or GROUPS, negative for PRECEDING.
	distance int
	// For an offset of RANGE, edges has the key and the edge of each row, and negative says that no row can have one.
	edges    *shelf
	negative bool
}

// A rowRange is the rows from first up to end.
type rowRange struct{ first, end int }

// frameRows is a frame, which EXCLUDE can cut into three. Any may be empty.
type frameRows [3]rowRange

func (f *frameRows) size() (n int) {
	for _, r := range f {
		n += r.end - r.first
	}
	return n
}

// nth returns row n of the frame, counting from 1, or absent.
func (f *frameRows) nth(n int) int32 {
	for _, r := range f {
		if 0 < n && n <= r.end-r.first {
			return int32(r.first + n - 1)
		}
		n -= r.end - r.first
	}
	return absent
}

func (c *compiler) windowFrame(frame plan.Frame, w *window, layout []plan.Var) *windowFrame {
	bound := func(b plan.FrameBound) frameBound {
		compiled := frameBound{kind: b.Kind, offset: c.compile(b.Offset, nil)}
		if b.Edge != nil {
			compiled.edges = c.shelve([]expr.Expr{b.Key, b.Edge}, w, layout)
		}
		return compiled
	}
	return &windowFrame{unit: frame.Unit, exclude: frame.Exclude, start: bound(frame.Start), end: bound(frame.End), window: w}
}

func (f *windowFrame) prepare() error {
	if err := f.start.prepare("starting"); err != nil {
		return err
	}
	return f.end.prepare("ending")
}

func (b *frameBound) prepare(which string) error {
	if b.offset == nil {
		return nil
	}
	offset, err := b.offset.Eval(expr.OneRow)
	switch {
	case err != nil:
		return err
	case offset.IsNull(0):
		return sql.Errorf(sql.NullValueNotAllowed, "frame %s offset must not be null", which)
	case b.edges == nil && offset.Ints[0] < 0:
		return sql.Errorf(sql.InvalidPrecedingOrFollowingSize, "frame %s offset must not be negative", which)
	case b.edges == nil:
		b.distance = negateIf(b.kind == ast.Preceding, int(min(offset.Ints[0], unlimited)))
		return nil
	}
	b.negative = !isDistance(offset)
	return nil
}

// checkDistances is called only if there are rows, as in PostgreSQL.
func (f *windowFrame) checkDistances() error {
	if f.start.negative || f.end.negative {
		return sql.Errorf(sql.InvalidPrecedingOrFollowingSize, "invalid preceding or following size in window function")
	}
	return nil
}

// isDistance reports whether the first value is neither negative nor NaN.
func isDistance(offset *types.Vector) bool {
	switch offset.Type.Class() {
	case types.Floats:
		return offset.Floats[0] >= 0 && !math.IsNaN(offset.Floats[0])
	case types.Decimals:
		return offset.Decimals[0].Sign() >= 0 && !offset.Decimals[0].IsNaN()
	case types.Spans:
		return types.Compare(offset, 0, &types.Vector{Type: offset.Type, Spans: []types.Span{{}}}, 0) >= 0
	}
	return offset.Ints[0] >= 0
}

// rowsAt returns the frame of one row.
func (f *windowFrame) rowsAt(at *place) frameRows {
	first := f.position(&f.start, at, 0)
	end := max(first, f.position(&f.end, at, 1))
	within := func(from, to int) rowRange { return rowRange{min(max(from, first), end), min(max(to, first), end)} }
	switch f.exclude {
	case ast.ExcludeCurrentRow:
		return frameRows{within(first, at.row), within(at.row+1, end)}
	case ast.ExcludeGroup:
		return frameRows{within(first, at.firstPeer), within(at.endPeer, end)}
	case ast.ExcludeTies:
		return frameRows{within(first, at.firstPeer), within(at.row, at.row+1), within(at.endPeer, end)}
	}
	return frameRows{{first, end}}
}

// position returns the first row that a bound names, or with past 1, the row
// after the last.
func (f *windowFrame) position(b *frameBound, at *place, past int) int {
	switch {
	case b.kind == ast.UnboundedPreceding:
		return at.first
	case b.kind == ast.UnboundedFollowing:
		return at.end
	case f.unit == ast.FrameRows:
		return min(max(at.row+b.distance+past, at.first), at.end)
	case b.edges == nil:
		return f.window.groups.int(min(max(at.group+b.distance+past, at.firstGroup), at.endGroup))
	}
	// The edge of a NULL is NULL, which finds that row's peers.
	low, high, key := at.first, at.end, f.window.order[0]
	own, row := b.edges.at(at.row)
	for low < high {
		middle := (low + high) / 2
		if other, i := b.edges.at(middle); key.compare(other.Columns[0], i, own.Columns[1], row) < past {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

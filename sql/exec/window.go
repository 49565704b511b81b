package exec

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A window computes window functions over a sorted input, all when opened.
type window struct {
	input            operator
	rows             *buffer
	partition, order ordering
	peers            peers
	calls            []*windowCall
	// results has the input's columns and then one for each call.
	results types.Batch
	cursor  cursor
	output  *picker
}

// peers divides sorted rows into groups that tie in the window's order, and
// those into partitions. Each list ends with the total.
type peers struct {
	// groups has the first row of each group, and partitions the first group of each.
	groups, partitions []int
}

// A place is where one row stands. Each range is from its first up to its end.
type place struct {
	row, group           int
	first, end           int // the partition's rows
	firstGroup, endGroup int // the partition's groups
	firstPeer, endPeer   int // the group's rows
}

// places yields the place of every row, in order.
func (p *peers) places(yield func(*place) bool) {
	var at place
	for i := range len(p.partitions) - 1 {
		at.firstGroup, at.endGroup = p.partitions[i], p.partitions[i+1]
		at.first, at.end = p.groups[at.firstGroup], p.groups[at.endGroup]
		for at.group = at.firstGroup; at.group < at.endGroup; at.group++ {
			at.firstPeer, at.endPeer = p.groups[at.group], p.groups[at.group+1]
			for at.row = at.firstPeer; at.row < at.endPeer; at.row++ {
				if !yield(&at) {
					return
				}
			}
		}
	}
}

type windowCall struct {
	name      string
	args      *exprList
	frame     *windowFrame
	aggregate *windowAggregate // nil for a window function proper
	picks     []int32
	out       *types.Vector
}

func (c *compiler) window(node *plan.Window) operator {
	layout := node.Input.Output()
	w := &window{
		input: c.operator(node.Input), rows: c.newBuffer(layout),
		partition: newOrdering(node.Partition, layout), order: newOrdering(node.Order, layout),
	}
	all := slices.Clone(layout)
	w.results.Columns = slices.Clone(w.rows.Columns)
	for _, call := range node.Calls {
		compiled := &windowCall{name: call.Name, frame: c.windowFrame(call.Frame, w, layout), out: types.NewVector(call.Var.Type)}
		if call.Aggregate != nil {
			compiled.aggregate = c.windowAggregate(call.Aggregate, layout)
		} else {
			compiled.args = c.exprList(call.Args, layout)
		}
		w.calls, all, w.results.Columns = append(w.calls, compiled), append(all, call.Var), append(w.results.Columns, compiled.out)
	}
	w.output = newPicker(all, node.Columns)
	return w
}

func (w *window) open() error {
	if err := w.rows.load(w.input); err != nil {
		return err
	}
	rows := &w.rows.Batch
	w.results.Len, w.cursor.at = rows.Len, 0
	w.findPeers(rows)
	for _, call := range w.calls {
		call.out.Resize(rows.Len)
		call.out.Reset()
		if err := call.frame.prepare(rows); err != nil {
			return err
		}
		if err := call.compute(rows, &w.peers); err != nil {
			return err
		}
	}
	return nil
}

func (w *window) findPeers(rows *types.Batch) {
	groups, partitions := w.peers.groups[:0], w.peers.partitions[:0]
	for row := range rows.Len {
		if row == 0 || w.partition.compare(rows, row-1, rows, row) != 0 {
			partitions = append(partitions, len(groups))
		} else if w.order.compare(rows, row-1, rows, row) == 0 {
			continue
		}
		groups = append(groups, row)
	}
	w.peers = peers{groups: append(groups, rows.Len), partitions: append(partitions, len(groups))}
}

func (w *window) next() (*types.Batch, error) {
	batch := w.cursor.next(&w.results)
	if batch == nil {
		return nil, nil
	}
	return w.output.all(batch), w.rows.run.canceled()
}

func (w *window) close() {}

func (call *windowCall) compute(rows *types.Batch, p *peers) error {
	switch {
	case rows.Len == 0:
		return nil
	case call.aggregate != nil:
		return call.aggregate.compute(call.out, rows, p, call.frame)
	}
	args, err := call.args.eval(rows)
	switch {
	case err != nil:
		return err
	case len(args.Columns) == 0:
		call.rank(p)
	case call.name == "ntile":
		return call.ntile(args.Columns[0], p)
	case call.name == "lag" || call.name == "lead":
		call.shift(args.Columns, p)
	default:
		return call.nthValue(args.Columns, p)
	}
	return nil
}

// rank computes the functions that have no argument.
func (call *windowCall) rank(p *peers) {
	for at := range p.places {
		switch call.name {
		case "row_number":
			call.out.AppendInt(int64(at.row - at.first + 1))
		case "rank":
			call.out.AppendInt(int64(at.firstPeer - at.first + 1))
		case "dense_rank":
			call.out.AppendInt(int64(at.group - at.firstGroup + 1))
		case "percent_rank":
			call.out.AppendFloat(float64(at.firstPeer-at.first) / float64(max(1, at.end-at.first-1)))
		case "cume_dist":
			call.out.AppendFloat(float64(at.endPeer-at.first) / float64(at.end-at.first))
		}
	}
}

// ntile deals rows into buckets, of which the first may have one row more.
func (call *windowCall) ntile(counts *types.Vector, p *peers) error {
	for at := range p.places {
		if counts.IsNull(at.first) {
			call.out.AppendNull()
			continue
		}
		buckets, rows, i := int(counts.Ints[at.first]), at.end-at.first, at.row-at.first
		if buckets <= 0 {
			return sql.Errorf(sql.InvalidArgumentForNtileFunction, "argument of ntile must be greater than zero")
		}
		size, larger := rows/buckets, rows%buckets
		if i < larger*(size+1) {
			call.out.AppendInt(int64(i/(size+1) + 1))
		} else {
			call.out.AppendInt(int64((i-larger)/size + 1))
		}
	}
	return nil
}

// shift computes lag and lead.
func (call *windowCall) shift(args []*types.Vector, p *peers) {
	backward := call.name == "lag"
	for at := range p.places {
		distance := 1
		if len(args) > 1 {
			distance = int(args[1].Ints[at.row])
		}
		switch from := at.row + negateIf(backward, distance); {
		case len(args) > 1 && args[1].IsNull(at.row):
			call.out.AppendNull()
		case at.first <= from && from < at.end:
			call.out.AppendFrom(args[0], from)
		case len(args) > 2:
			call.out.AppendFrom(args[2], at.row)
		default:
			call.out.AppendNull()
		}
	}
}

// nthValue computes first_value, last_value and nth_value.
func (call *windowCall) nthValue(args []*types.Vector, p *peers) error {
	call.picks = call.picks[:0]
	for at := range p.places {
		frame, n := call.frame.rowsAt(at), 1
		switch {
		case call.name == "last_value":
			n = frame.size()
		case len(args) == 1:
		case args[1].IsNull(at.row):
			n = 0
		case args[1].Ints[at.row] <= 0:
			return sql.Errorf(sql.InvalidArgumentForNthValueFunction, "argument of nth_value must be greater than zero")
		default:
			n = int(args[1].Ints[at.row])
		}
		call.picks = append(call.picks, frame.nth(n))
	}
	gatherPadded(call.out, args[0], call.picks)
	return nil
}

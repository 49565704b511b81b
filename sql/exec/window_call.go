package exec

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

// A windowCall computes one function for a batch of a window's rows at a time.
type windowCall struct {
	name      string
	args      *shelf // nil if there are none
	frame     *windowFrame
	aggregate *windowAggregate // nil for a window function proper
	out       *types.Vector
}

func (call *windowCall) compute(places []place) error {
	switch {
	case call.aggregate != nil:
		return call.aggregate.compute(call.out, places, call.frame)
	case call.args == nil:
		call.rank(places)
		return nil
	case call.name == "ntile":
		return call.ntile(places)
	}
	args := call.args.slice(places[0].row, places[0].row+len(places)).Columns
	if call.name == "lag" || call.name == "lead" {
		call.shift(args, places)
		return nil
	}
	return call.nthValue(args, places)
}

// appendArgument appends the first argument of a row.
func (call *windowCall) appendArgument(row int) {
	args, i := call.args.at(row)
	call.out.AppendFrom(args.Columns[0], i)
}

// rank computes the functions that have no argument.
func (call *windowCall) rank(places []place) {
	for i := range places {
		at := &places[i]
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
func (call *windowCall) ntile(places []place) error {
	for _, at := range places {
		args, first := call.args.at(at.first)
		counts := args.Columns[0]
		if counts.IsNull(first) {
			call.out.AppendNull()
			continue
		}
		buckets, rows, i := int(counts.Ints[first]), at.end-at.first, at.row-at.first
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
func (call *windowCall) shift(args []*types.Vector, places []place) {
	backward := call.name == "lag"
	for i := range places {
		at, distance := &places[i], 1
		if len(args) > 1 {
			distance = int(args[1].Ints[i])
		}
		switch from := at.row + negateIf(backward, distance); {
		case len(args) > 1 && args[1].IsNull(i):
			call.out.AppendNull()
		case at.first <= from && from < at.end:
			call.appendArgument(from)
		case len(args) > 2:
			call.out.AppendFrom(args[2], i)
		default:
			call.out.AppendNull()
		}
	}
}

// nthValue computes first_value, last_value and nth_value.
func (call *windowCall) nthValue(args []*types.Vector, places []place) error {
	for i := range places {
		frame, n := call.frame.rowsAt(&places[i]), 1
		switch {
		case call.name == "last_value":
			n = frame.size()
		case len(args) == 1:
		case args[1].IsNull(i):
			n = 0
		case args[1].Ints[i] <= 0:
			return sql.Errorf(sql.InvalidArgumentForNthValueFunction, "argument of nth_value must be greater than zero")
		default:
			n = int(args[1].Ints[i])
		}
		if row := frame.nth(n); row == absent {
			call.out.AppendNull()
		} else {
			call.appendArgument(int(row))
		}
	}
	return nil
}

package views

import (
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// read sets the batch to the requested columns of some groups.
func (s *scan) read(next run) error {
	columns := s.request.Columns
	var faults *types.Vector
	if last := len(columns) - 1; last >= 0 && columns[last] == s.view.Query.FaultColumn() {
		columns, faults = columns[:last], s.batch.Columns[last]
		faults.Resize(len(next.groups))
		for i := range next.groups {
			faults.SetNull(i)
		}
	}
	for i, column := range columns {
		err := next.table.Read(next.groups, column, s.batch.Columns[i], &s.view.env)
		if err != nil && faults == nil {
			return err
		} else if err != nil {
			s.readEach(next, column, s.batch.Columns[i], faults)
		}
	}
	return nil
}

// readEach reads a column group by group. Where it fails it gives NULL, and a fault.
func (s *scan) readEach(next run, column int, out, faults *types.Vector) {
	one := types.NewVector(out.Type)
	out.Reset()
	for i := range next.groups {
		if err := next.table.Read(next.groups[i:i+1], column, one, &s.view.env); err != nil {
			out.AppendNull()
			faults.Nulls[i], faults.Strings[i] = false, plan.FaultOf(err)
		} else {
			out.AppendFrom(one, 0)
		}
	}
}

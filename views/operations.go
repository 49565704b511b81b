package views

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// operations gives out the changes of a table that exports some kinds of them. An update has an old and a new row.
func (d *diff) operations(wanted catalog.Operations, out func(*types.Batch) error) error {
	names := types.NewVector(types.Text.Type())
	var rows []int32
	add := func(wanted bool, name string, row int32, times int) {
		for i := 0; wanted && i < times; i++ {
			names.AppendString(name)
			rows = append(rows, row)
		}
	}
	var buffers [2][]byte
	for _, t := range d.tallies {
		add(wanted.Insert, "insert", t.after, t.entered-t.left)
		add(wanted.Delete, "delete", t.before, t.left-t.entered)
		if t.entered == t.left && t.before >= 0 && d.differ(t.before, t.after, &buffers) {
			add(wanted.UpdateOld, "update_old", t.before, 1)
			add(wanted.UpdateNew, "update_new", t.after, 1)
		}
	}
	for first := 0; first < len(rows); first += types.BatchRows {
		end := min(first+types.BatchRows, len(rows))
		if err := out(prefixed(d.rows.Subset(rows[first:end]), &types.Vector{Type: names.Type, Strings: names.Strings[first:end]})); err != nil {
			return err
		}
	}
	return nil
}

// widened returns rows with the wanted columns that their table has gained since they were written.
func widened(rows Rows, wanted []catalog.Column) Rows {
	for _, column := range wanted {
		if len(rows.Columns) > 0 && column.ID <= rows.Columns[len(rows.Columns)-1].ID {
			continue
		}
		value, values := types.NewVector(column.Type), types.NewVector(column.Type)
		if column.Missing == nil {
			value.AppendNull()
		} else if _, err := value.AppendEncoded(column.Missing); err != nil {
			panic(err) // The catalog's own encoding cannot be malformed.
		}
		values.Fill(value, 0, rows.Batch.Len)
		n := len(rows.Columns)
		rows.Batch = &types.Batch{Len: rows.Batch.Len, Columns: append(rows.Batch.Columns[:n:n], values)}
		rows.Columns = append(rows.Columns[:n:n], column)
	}
	return rows
}

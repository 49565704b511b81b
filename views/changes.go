package views

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A Step is what one commit has done so far, as CHANGES OF and alerts need to know it.
type Step struct {
	// After has the layers of Before, and the commit's own on top.
	Before, After *State
	// Rows are the changed rows of tables.
	Rows []Rows
	// Committed is the catalog before the commit, and Catalog the one after it.
	Committed, Catalog *catalog.Catalog
	Now                int64
	Workspace          *Workspace
}

// opNames are the values of weir_op.
var opNames = [...]string{rowAdded: "add", rowUpdated: "update", rowRemoved: "remove"}

// Changes gives out the rows that a step adds to a stream which follows a relation.
// It returns the change of the stream's own groups, which the caller releases, or nil.
func (d *Derived) Changes(step *Step, out func(*types.Batch) error) (*Delta, error) {
	if d.ranking != nil {
		return d.rank(step, out)
	}
	if view, layers := d.spilledSource(step); view != nil {
		return nil, d.changesInPieces(step, view, layers, out)
	}
	found, err := d.diff(step)
	if found == nil || err != nil {
		return nil, d.named(err)
	}
	if d.Relation.IsAlert() {
		return d.alert(found, step.Now, out)
	}
	if d.Relation.ExportedTable() != 0 {
		return nil, found.operations(d.Relation.Derivation.Exports, out)
	}
	return nil, found.changes(out)
}

// changes gives out the rows of CHANGES OF.
func (d *diff) changes(out func(*types.Batch) error) error {
	return d.each(func(ops []op, rows []int32) error {
		names := types.NewVector(types.Text.Type())
		for _, what := range ops {
			names.AppendString(opNames[what])
		}
		return out(prefixed(d.rows.Subset(rows), names))
	})
}

func prefixed(rows *types.Batch, first ...*types.Vector) *types.Batch {
	return &types.Batch{Len: rows.Len, Columns: slices.Concat(first, rows.Columns)}
}

// carried returns the columns of the followed relation that the stream has.
func (d *Derived) carried(source *catalog.Relation) (columns []catalog.Column) {
	if d.Relation.IsAlert() {
		return source.Columns
	}
	for _, bound := range d.Relation.Query.Bindings[0].Columns {
		columns = append(columns, source.Columns[source.Position(bound.ID)])
	}
	return columns
}

// placesOf returns where wanted are among columns. It returns nil if the columns
// are from before the stream was made, and lack one.
func placesOf(wanted, columns []catalog.Column) []int {
	places := make([]int, len(wanted))
	for i, want := range wanted {
		places[i] = slices.IndexFunc(columns, func(column catalog.Column) bool { return column.ID == want.ID && column.Type == want.Type })
		if places[i] < 0 {
			return nil
		}
	}
	return places
}

// followed returns the relation that the stream follows, what it was before a step, if anything, and the step's layers on it.
func (d *Derived) followed(step *Step) (source, old *catalog.Relation, layers []Layer) {
	source, old = step.Catalog.Relation(d.Relation.Derivation.Follows), step.Committed.Relation(d.Relation.Derivation.Follows)
	return source, old, step.After.Layers[source.Storage][len(step.Before.Layers[source.Storage]):]
}

// diff returns what a step does to the followed relation, or nil if it has not touched that.
func (d *Derived) diff(step *Step) (*diff, error) {
	source, old, layers := d.followed(step)
	replaced := old == nil || old.Storage != source.Storage
	if !replaced && len(layers) == 0 && !slices.ContainsFunc(step.Rows, func(rows Rows) bool { return rows.Relation == source.ID }) {
		return nil, nil
	}
	reader := d.newChangeReader(source)
	reader.memory = step.Workspace.Account()
	defer reader.memory.Release()
	switch {
	case replaced:
		return reader.diff, reader.compareWhole(step, old, source)
	case source.Kind == catalog.Table:
		return reader.diff, reader.noteChangedRows(source, step.Rows)
	}
	view, err := step.After.View(source.ID)
	if err != nil {
		return nil, err
	}
	return reader.diff, view.eachChanged(layers, func(changed *aggregate.Table) error { return reader.noteStep(view, step, changed) })
}

// spilledSource returns the view that CHANGES OF follows, and a step's layers on it,
// if those have spilled and each of its rows changes apart from the others.
func (d *Derived) spilledSource(step *Step) (*View, []Layer) {
	source, old, layers := d.followed(step)
	if !anySpilled(layers) || d.Relation.IsAlert() || old != nil && old.Storage != source.Storage {
		return nil, nil
	}
	if view, err := step.After.View(source.ID); err == nil && !view.Query.Repeats {
		return view, layers
	}
	return nil, nil
}

func (d *Derived) changesInPieces(step *Step, view *View, layers []Layer, out func(*types.Batch) error) error {
	return view.eachChanged(layers, func(changed *aggregate.Table) error {
		reader := d.newChangeReader(view.Relation)
		if err := reader.noteStep(view, step, changed); err != nil {
			return d.named(err)
		}
		return reader.changes(out)
	})
}

func (r changeReader) noteStep(view *View, step *Step, changed *aggregate.Table) error {
	if err := r.noteGroups(view, step.Before, changed, true); err != nil {
		return err
	}
	return r.noteGroups(view, step.After, changed, false)
}

// A changeReader puts some columns of a relation's rows into a diff.
type changeReader struct {
	*diff
	columns []catalog.Column
}

func (d *Derived) newChangeReader(source *catalog.Relation) changeReader {
	columns := d.carried(source)
	return changeReader{newDiff((&catalog.Relation{Columns: columns}).Types()), columns}
}

// compareWhole serves a relation that is new, or has been emptied, rewritten or redefined. old may be nil.
func (r changeReader) compareWhole(step *Step, old, source *catalog.Relation) error {
	if old != nil {
		if err := r.noteWhole(old, step.Committed, step.Before, true); err != nil {
			return err
		}
	}
	return r.noteWhole(source, step.Catalog, step.After, false)
}

func (r changeReader) noteWhole(relation *catalog.Relation, definitions *catalog.Catalog, state *State, leaves bool) error {
	if relation.Kind == catalog.MaterializedView {
		view, err := Compile(relation, definitions)
		if err != nil {
			return err
		}
		return r.noteGroups(view, state, nil, leaves)
	}
	request := exec.Scan{Relation: relation}
	for position := range relation.Columns {
		request.Columns = append(request.Columns, position)
	}
	rows, err := state.Tables(request)
	if err != nil {
		return err
	}
	return drain(rows, func(rows *types.Batch) error {
		return r.noteTableRows(relation, Rows{Batch: rows, Columns: relation.Columns, Removed: leaves})
	})
}

func (r changeReader) noteChangedRows(table *catalog.Relation, changed []Rows) error {
	for _, rows := range changed {
		// A row that has expired before it comes is never in the table.
		if rows.Relation == table.ID && (rows.Removed || !rows.Expired) {
			if err := r.noteTableRows(table, rows); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteTableRows knows rows by their primary key, or with none by all their values.
func (r changeReader) noteTableRows(table *catalog.Relation, rows Rows) (err error) {
	if rows.Batch, err = rows.load(); err != nil {
		return err
	}
	rows = widened(rows, r.columns)
	identity := r.columns
	if key := table.PrimaryKey(); key != nil {
		identity = nil
		for _, position := range table.Positions(key.Columns) {
			identity = append(identity, table.Columns[position])
		}
	}
	if values, keys := placesOf(r.columns, rows.Columns), placesOf(identity, rows.Columns); values != nil && keys != nil {
		r.note(pick(new(types.Batch), rows.Batch, values), pick(new(types.Batch), rows.Batch, keys).Columns, rows.Removed)
	}
	return r.checkSize()
}

// noteGroups notes the rows that a view shows for the groups in wanted, or with nil for all.
func (r changeReader) noteGroups(view *View, state *State, wanted *aggregate.Table, leaves bool) error {
	places := placesOf(r.columns, view.Relation.Columns)
	if places == nil {
		return nil
	}
	return view.scan(state, exec.Scan{}, wanted).eachRun(func(found run) error {
		for groups := range slices.Chunk(view.shown(found), types.BatchRows) {
			rows := &types.Batch{Len: len(groups)}
			for _, place := range places {
				rows.Columns = append(rows.Columns, view.evaluateOrNull(run{found.table, groups}, view.Query.Outputs[place]))
			}
			identity := rows.Columns
			if keys, known := view.identity(); known {
				identity = nil
				for _, key := range keys {
					identity = append(identity, view.evaluateOrNull(run{found.table, groups}, key))
				}
			}
			r.note(rows, identity, leaves)
		}
		return r.checkSize()
	})
}

// identity returns the keys that name a row of the view for as long as it lives, if any do.
func (v *View) identity() (keys []expr.Expr, known bool) {
	for i, key := range v.Query.Keys {
		if !v.Query.Repeats || slices.Contains(v.Query.Identity, i) {
			keys = append(keys, &expr.Column{Index: i, T: key.Type()})
		}
	}
	return keys, !v.Query.Repeats || v.Query.Identity != nil
}

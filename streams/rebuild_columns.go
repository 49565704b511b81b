package streams

import (
	"fmt"
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// An adapter gives exported rows the columns that their stream has now, as the
// rows of a table would have them after the same changes. It leaves empty those that the view does not read.
type adapter struct {
	// read is the exported columns that the values come from.
	read []types.Column
	// values has what computes each column from those, or nil.
	values []filler
	batch  *types.Batch
}

// A filler returns one column for some exported rows.
type filler func(rows *types.Batch) (*types.Vector, error)

func (r *Rebuild) newAdapter(stream *catalog.Relation, part export.Part) (*adapter, error) {
	a := &adapter{batch: types.NewBatch(stream.Types()...), values: make([]filler, len(stream.Columns))}
	eras, known := stream.ErasSince(part.Era)
	for c, column := range stream.Columns {
		if !r.View.Relation.Query.Uses(stream.ID, column.ID) {
			continue
		}
		var problem string
		if a.values[c], problem = a.trace(column, eras, part); problem == "" && !known {
			problem = "may have been another for the oldest rows"
		}
		if problem == "" {
			continue
		}
		if err := r.Doubt(fmt.Sprintf(`column "%s" of stream "%s" %s`, column.Name, stream.Name, problem), nil); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// trace follows a column from the era of a part, which is the first, to the present. It also says what is wrong with the values.
func (a *adapter) trace(column catalog.Column, eras []catalog.Era, part export.Part) (value filler, problem string) {
	var forms []catalog.Column
	for _, era := range eras {
		if at := slices.IndexFunc(era.Columns, func(c catalog.Column) bool { return c.ID == column.ID }); at >= 0 {
			forms = append(forms, era.Columns[at])
		}
	}
	first := forms[0]
	exported := types.Column{Name: first.Name, Type: first.Type}
	switch at := len(a.read); {
	case len(forms) < len(eras) && first.Unrecorded:
		return constant(column.Type, nil), "was added with a default that differs from row to row"
	case len(forms) < len(eras):
		value = constant(first.Type, first.Missing)
	case !slices.Contains(part.Columns, exported):
		return constant(column.Type, nil), "is not among the columns of the oldest rows"
	default:
		a.read = append(a.read, exported)
		value = func(rows *types.Batch) (*types.Vector, error) { return rows.Columns[at], nil }
		if !part.Keeps(first.Type) {
			problem = fmt.Sprintf("is of type %s, whose values JSON lines do not keep to the letter", first.Type)
		}
	}
	for i, form := range forms[1:] {
		if value = converted(value, forms[i].Type, form.Type); value == nil {
			return constant(column.Type, nil), fmt.Sprintf("was of type %s, which cannot be cast automatically to %s", forms[i].Type, form.Type)
		}
	}
	return value, problem
}

// constant gives every row one stored value, or with nil NULL.
func constant(t types.Type, stored []byte) filler {
	one, all := types.NewVector(t), types.NewVector(t)
	var err error
	if stored == nil {
		one.AppendNull()
	} else {
		_, err = one.AppendEncoded(stored)
	}
	return func(rows *types.Batch) (*types.Vector, error) {
		if err == nil {
			all.Fill(one, 0, rows.Len)
		}
		return all, err
	}
}

// converted casts values as ALTER COLUMN .. TYPE does, in UTC. It returns nil if there is no such cast.
func converted(value filler, from, to types.Type) func(*types.Batch) (*types.Vector, error) {
	if from == to {
		return value
	}
	env := &expr.Env{Format: types.DefaultFormat()}
	typer := expr.Typer{Format: &env.Format}
	if !expr.CanCoerce(from, to, expr.Assignment) {
		return nil
	}
	cast, err := typer.Coerce(&expr.Column{T: from}, to, expr.Assignment)
	if err != nil {
		return nil
	}
	evaluator := expr.Compile(cast, env)
	return func(rows *types.Batch) (*types.Vector, error) {
		values, err := value(rows)
		if err != nil {
			return nil, err
		}
		return evaluator.Eval(&types.Batch{Len: rows.Len, Columns: []*types.Vector{values}})
	}
}

func (a *adapter) adapt(rows *types.Batch) (_ *types.Batch, err error) {
	a.batch.Len = rows.Len
	for c, value := range a.values {
		if value == nil {
			continue
		}
		if a.batch.Columns[c], err = value(rows); err != nil {
			return nil, err
		}
	}
	return a.batch, nil
}

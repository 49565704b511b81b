package exec

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A RowBuilder makes whole rows of the columns that a statement supplies, and
// checks them. It is the one place where defaults, NOT NULL and CHECK apply, for
// streams and tables alike. Each goroutine needs its own.
type RowBuilder struct {
	target *plan.Target
	env    *expr.Env
	// direct says that the input already has every column, in order.
	direct   bool
	required []int
	checks   []expr.Evaluator
	// guard is nil unless policies apply to the writer.
	guard *Guard
	// defaults and patched are by column, and are filled when first needed.
	defaults []expr.Evaluator
	patched  []*types.Vector
	rows     types.Batch
	count    types.Batch
}

// NewRowBuilder returns a builder of rows for target.
func NewRowBuilder(target *plan.Target, env *expr.Env) *RowBuilder {
	width := len(target.Sources)
	b := &RowBuilder{
		target: target, env: env, direct: len(target.Inputs) == width, checks: expr.CompileAll(target.Checks, env),
		defaults: make([]expr.Evaluator, width), patched: make([]*types.Vector, width),
		rows: types.Batch{Columns: make([]*types.Vector, width)},
	}
	for column, source := range target.Sources {
		b.direct = b.direct && source == column
		if target.Relation.Columns[column].NotNull {
			b.required = append(b.required, column)
		}
	}
	return b
}

// Build returns input as rows of the relation, valid until the next call.
// useDefault is nil, or has for each input column an empty slice or a mask of
// the values to replace with the default.
//
// With an error it returns the first row that breaks a constraint, or -1 if the
// error belongs to no single row.
func (b *RowBuilder) Build(input *types.Batch, useDefault [][]bool) (rows *types.Batch, failing int, err error) {
	if failing, err := b.checkMarkers(useDefault); err != nil {
		return nil, failing, err
	}
	rows = input
	if !b.direct || useDefault != nil {
		rows = &b.rows
		if err := b.widen(input, useDefault); err != nil {
			return nil, -1, err
		}
	}
	failing, err = b.check(rows)
	return rows, failing, err
}

// Insert passes rows that Build returned to a writer. With an error it returns
// the row that breaks a unique index, or -1.
func (b *RowBuilder) Insert(writer Writer, rows *types.Batch) (failing int, err error) {
	if err := writer.Insert(b.target.Relation, rows); err != nil {
		return b.explain(err)
	}
	return -1, nil
}

// checkMarkers refuses the first request for the default of a column that has none.
func (b *RowBuilder) checkMarkers(useDefault [][]bool) (failing int, err error) {
	if useDefault == nil {
		return -1, nil
	}
	for position, source := range b.target.Sources {
		column := &b.target.Relation.Columns[position]
		if source < 0 || column.Default != nil || column.Sequence != 0 {
			continue
		}
		if row := slices.Index(useDefault[source], true); row >= 0 && (err == nil || row < failing) {
			failing, err = row, sql.Errorf(sql.BadCopyFileFormat, "unexpected default marker in COPY data").
				WithDetail(`Column "%s" has no default value.`, column.Name)
		}
	}
	return failing, err
}

func (b *RowBuilder) widen(input *types.Batch, useDefault [][]bool) (err error) {
	b.rows.Len = input.Len
	for column, source := range b.target.Sources {
		switch {
		case source < 0:
			b.rows.Columns[column], err = b.defaultValues(column, input.Len)
		case useDefault != nil && slices.Contains(useDefault[source], true):
			b.rows.Columns[column], err = b.patch(column, input.Columns[source], useDefault[source])
		default:
			b.rows.Columns[column] = input.Columns[source]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *RowBuilder) defaultValues(column, n int) (*types.Vector, error) {
	if b.defaults[column] == nil {
		b.defaults[column] = expr.Compile(b.target.Defaults[column], b.env)
	}
	b.count.Len = n
	return b.defaults[column].Eval(&b.count)
}

// patch returns a copy of given with the column's default where mask is set.
func (b *RowBuilder) patch(column int, given *types.Vector, mask []bool) (*types.Vector, error) {
	var rows []int
	for row, set := range mask {
		if set {
			rows = append(rows, row)
		}
	}
	values, err := b.defaultValues(column, len(rows))
	if err != nil {
		return nil, err
	}
	if b.patched[column] == nil {
		b.patched[column] = types.NewVector(given.Type)
	}
	patched := b.patched[column]
	patched.Reset()
	patched.AppendRange(given, 0, given.Len())
	for i, row := range rows {
		patched.Set(row, values, i)
	}
	return patched, nil
}

// checkReplacements checks the rows that are to replace others in a table.
func (b *RowBuilder) checkReplacements(table TableWriter, rows *types.Batch) error {
	if _, inert := table.(Inert); inert {
		return b.guard.require(rows, "")
	}
	_, err := b.check(rows)
	return err
}

// check returns the violation that testing one row after another would find first.
func (b *RowBuilder) check(rows *types.Batch) (failing int, err error) {
	if err := b.guard.require(rows, ""); err != nil {
		return -1, err
	}
	failing = rows.Len
	for _, column := range b.required {
		nulls := rows.Columns[column].Nulls
		if row := slices.Index(nulls[:min(failing, len(nulls))], true); row >= 0 {
			failing, err = row, b.nullViolation(rows, row, column)
		}
	}
	for i, check := range b.checks {
		passed, evalErr := check.Eval(rows)
		if evalErr != nil && err == nil {
			return -1, evalErr
		}
		for row := 0; row < failing && evalErr == nil; row++ {
			if passed.Ints[row] == 0 && !passed.IsNull(row) {
				failing, err = row, b.checkViolation(rows, row, i)
			}
		}
	}
	if err == nil {
		return -1, nil
	}
	return failing, err
}

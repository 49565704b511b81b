package ddl

import (
	"context"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// finish saves an altered relation and brings its rows into line. However many
// actions there were, one pass converts and tests the rows.
func (d *draft) finish() error {
	// Rows are stored in the order of their primary key.
	rewrite := d.hasRows() && (len(d.computed) > 0 || !slices.Equal(primaryColumns(d.Relation), primaryColumns(d.before)))
	if rewrite {
		// The draft keeps its Missing values, for newValues to read.
		emptied := d.Clone()
		d.replaceStorage(emptied)
		d.put(emptied)
	} else {
		d.save()
	}
	tests, err := d.newTests()
	if err != nil || !d.hasRows() {
		return err
	}
	d.publish()
	table := d.catalog.Relation(d.ID)
	if rewrite || len(tests) > 0 {
		if err := d.passOverRows(table, tests, rewrite); err != nil {
			return err
		}
	}
	for _, index := range table.Indexes {
		isNew := !slices.ContainsFunc(d.before.Indexes, func(old *catalog.Index) bool { return old.ID == index.ID })
		if isNew && !rewrite && !index.Primary {
			if err := d.txn.BuildIndex(d.ctx, table, index); err != nil {
				return err
			}
		}
	}
	return nil
}

func primaryColumns(relation *catalog.Relation) []catalog.ColumnID {
	if key := relation.PrimaryKey(); key != nil {
		return key.Columns
	}
	return nil
}

// replaceStorage leaves a copy of a relation, and its indexes, with no rows.
func (c *command) replaceStorage(relation *catalog.Relation) {
	relation.Storage = c.newID()
	for _, index := range relation.Indexes {
		if index.Storage != 0 {
			index.Storage = c.newID()
		}
	}
	for i := range relation.Columns {
		relation.Columns[i].Missing = nil
	}
}

// A rowTest is a constraint that the present rows are not known to meet.
type rowTest struct {
	// broken reports whether any row of a batch breaks it.
	broken  func(rows *types.Batch) (bool, error)
	failure *sql.Error
}

// newTests returns the tests for constraints that are new, or whose columns have changed.
func (d *draft) newTests() (tests []rowTest, err error) {
	changed := len(d.retyped) > 0
	for at, column := range d.Columns {
		if old := d.before.Position(column.ID); !column.NotNull || old >= 0 && d.before.Columns[old].NotNull && d.computed[column.ID] == nil {
			continue
		}
		failure := d.violation(sql.NotNullViolation, `column "%s" of relation "%s" contains null values`, column.Name)
		failure.Column = column.Name
		tests = append(tests, rowTest{func(rows *types.Batch) (bool, error) { return slices.Contains(rows.Columns[at].Nulls, true), nil }, failure})
	}
	for _, check := range d.Checks {
		if !changed && slices.ContainsFunc(d.before.Checks, func(old catalog.Check) bool { return old.ID == check.ID }) {
			continue
		}
		condition, err := d.storedCheck(d.Relation, check)
		if err != nil {
			return nil, err
		}
		failure := d.violation(sql.CheckViolation, `check constraint "%s" of relation "%s" is violated by some row`, check.Name)
		failure.Constraint = check.Name
		tests = append(tests, rowTest{anyFalse(expr.Compile(condition, d.session.Env)), failure})
	}
	return tests, nil
}

func (d *draft) violation(code sql.Code, format, culprit string) *sql.Error {
	failure := sql.Errorf(code, format, culprit, d.Name)
	failure.Schema, failure.Table = d.catalog.Schema(d.Schema).Name, d.Name
	return failure
}

func anyFalse(condition expr.Evaluator) func(*types.Batch) (bool, error) {
	return func(rows *types.Batch) (bool, error) {
		results, err := condition.Eval(rows)
		if err != nil {
			return false, err
		}
		for i, result := range results.Ints {
			if result == 0 && !results.IsNull(i) {
				return true, nil
			}
		}
		return false, nil
	}
}

// passOverRows reads the old rows in the table's new shape, tests them, and with
// rewrite stores them again.
func (d *draft) passOverRows(table *catalog.Relation, tests []rowTest, rewrite bool) error {
	values, err := d.newValues()
	if err != nil {
		return err
	}
	evaluators := expr.CompileAll(values, d.session.Env)
	rows := &types.Batch{Columns: make([]*types.Vector, len(values))}
	return d.scanAll(d.before, func(old *types.Batch) error {
		rows.Len = old.Len
		if err := expr.EvalAll(evaluators, old, rows.Columns); err != nil {
			return err
		}
		for _, test := range tests {
			if broken, err := test.broken(rows); err != nil {
				return err
			} else if broken {
				return test.failure
			}
		}
		if !rewrite {
			return nil
		}
		return asIndexFailure(d.txn.Insert(table, rows))
	})
}

// newValues returns, for each column, its value in terms of an old row.
func (d *draft) newValues() ([]expr.Expr, error) {
	values := make([]expr.Expr, len(d.Columns))
	for i, column := range d.Columns {
		switch old := d.before.Position(column.ID); {
		case d.computed[column.ID] != nil:
			values[i] = d.computed[column.ID]
		case old >= 0:
			values[i] = &expr.Column{Index: old, T: column.Type, Name: column.Name}
		case column.Missing == nil:
			values[i] = expr.Null(column.Type)
		default:
			missing := types.NewVector(column.Type)
			if _, err := missing.AppendEncoded(column.Missing); err != nil {
				return nil, err
			}
			values[i] = &expr.Const{Value: missing}
		}
	}
	return values, nil
}

func (c *command) scanAll(table *catalog.Relation, visit func(*types.Batch) error) error {
	scan := exec.Scan{Relation: table}
	for i := range table.Columns {
		scan.Columns = append(scan.Columns, i)
	}
	rows, err := c.txn.Scan(scan)
	if err != nil {
		return err
	}
	defer rows.Close()
	for c.ctx.Err() == nil {
		batch, err := rows.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return context.Cause(c.ctx)
}

// asIndexFailure rewords a duplicate key for a user who inserted nothing.
func asIndexFailure(err error) error {
	if err == nil || sql.AsError(err).Code != sql.UniqueViolation {
		return err
	}
	failure := *sql.AsError(err)
	failure.Message = `could not create unique index "` + failure.Constraint + `"`
	failure.Detail = strings.TrimSuffix(failure.Detail, "already exists.") + "is duplicated."
	return &failure
}

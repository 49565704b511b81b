package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

func (d *draft) addColumn(action *ast.AddColumn) error {
	if name := action.Column.Name; d.ColumnNamed(name) >= 0 {
		return d.skipIf(action.IfNotExists, d.duplicateColumn(name))
	}
	if err := d.defineColumn(action.Column); err != nil {
		return err
	}
	at := len(d.Columns) - 1
	column := &d.Columns[at]
	// A stream keeps no rows, but a view may be rebuilt from those that it has exported.
	if d.before == nil || column.Default == nil && column.Sequence == 0 {
		return nil
	}
	value, err := plan.BindDefault(d.Relation, at, d.stored())
	if err != nil {
		return err
	}
	if expr.VolatilityOf(value) == expr.Volatile {
		if column.Unrecorded = !d.hasRows(); d.hasRows() {
			d.computed[column.ID] = value
		}
		return nil
	}
	// One value serves all the present rows, so they are not rewritten.
	result, err := expr.Compile(value, d.session.Env).Eval(&types.Batch{Len: 1})
	if err == nil && !result.IsNull(0) {
		column.Missing = result.Encode(nil, 0)
	}
	return err
}

func (d *draft) duplicateColumn(name string) *sql.Error {
	return sql.Errorf(sql.DuplicateColumn, `column "%s" of relation "%s" already exists`, name, d.Name)
}

func (d *draft) dropColumn(action *ast.DropColumn) error {
	switch at := d.ColumnNamed(action.Column); {
	case at < 0:
		return d.skipIf(action.IfExists, noSuchColumn(d.Relation, action.Column))
	case d.Columns[at].ID == d.PartitionColumn:
		return sql.Errorf(sql.InvalidTableDefinition, `cannot drop column "%s" because it is part of the partition key of relation "%s"`, action.Column, d.Name)
	case d.isTTLColumn(&d.Columns[at]):
		return errTTLColumn("drop", action.Column)
	case d.Kind == catalog.Stream && len(d.Columns) == 1:
		return errNoStreamColumns
	case d.Kind == catalog.MaterializedView:
		return d.dropViewColumn(at, action.Cascade)
	default:
		return d.dropParts(action.Cascade, object{kind: columnObject, relation: d.ID, column: d.Columns[at].ID})
	}
}

func (d *draft) alterDefault(action *ast.SetDefault) error {
	switch column, err := d.column(action.Column); {
	case err != nil:
		return err
	case d.Query != nil:
		return sql.Unsupported("a default on a column of a view")
	case column.Identity == catalog.NoIdentity:
		return d.setDefault(column, action.Default)
	case action.Default == nil:
		return d.identityError(column).WithHint("Use ALTER TABLE ... ALTER COLUMN ... DROP IDENTITY instead.")
	default:
		return d.identityError(column)
	}
}

func (d *draft) identityError(column *catalog.Column) *sql.Error {
	return sql.Errorf(sql.SyntaxError, `column "%s" of relation "%s" is an identity column`, column.Name, d.Name)
}

func (d *draft) allowNulls(name string) error {
	column, err := d.column(name)
	if err != nil {
		return err
	}
	return d.dropNotNull(column)
}

func (d *draft) addIdentity(action *ast.AddIdentity) error {
	switch column, err := d.column(action.Column); {
	case err != nil:
		return err
	case !isInteger(column.Type):
		return errIdentityType
	case !column.NotNull:
		return d.wrongState(column, "must be declared NOT NULL before identity can be added")
	case column.Identity != catalog.NoIdentity:
		return d.wrongState(column, "is already an identity column")
	case column.Default != nil || column.Sequence != 0:
		return d.wrongState(column, "already has a default value")
	default:
		return d.makeIdentity(column, action.Identity)
	}
}

func (d *draft) alterIdentity(action *ast.AlterIdentity) error {
	column, err := d.column(action.Column)
	switch {
	case err != nil:
		return err
	case column.Identity == catalog.NoIdentity:
		return d.wrongState(column, "is not an identity column")
	case action.Generated:
		column.Identity = identityKind(action.Always)
	}
	return d.configureSequence(d.catalog.Relation(column.Sequence).Clone(), action.Sequence)
}

func (d *draft) dropIdentity(action *ast.DropIdentity) error {
	column, err := d.column(action.Column)
	if err != nil {
		return err
	}
	if column.Identity == catalog.NoIdentity {
		return d.skipIf(action.IfExists, d.wrongState(column, "is not an identity column"))
	}
	sequence := column.Sequence
	column.Identity, column.Sequence = catalog.NoIdentity, 0
	return d.dropParts(false, whole(sequence))
}

func (d *draft) wrongState(column *catalog.Column, problem string) *sql.Error {
	return sql.Errorf(sql.ObjectNotInPrerequisiteState, `column "%s" of relation "%s" %s`, column.Name, d.Name, problem)
}

func (d *draft) setType(action *ast.SetType) error {
	column, err := d.column(action.Column)
	if err != nil {
		return err
	}
	if d.retyped[column.ID] {
		return sql.Errorf(sql.FeatureNotSupported, `cannot alter type of column "%s" twice`, column.Name)
	}
	d.retyped[column.ID] = true
	to, err := plan.ResolveType(action.Type)
	if err != nil {
		return err
	}
	if err := d.checkRetype(column, to); err != nil {
		return err
	}
	if err := d.convertValues(column, to, action.Using); err != nil {
		return err
	}
	if err := d.checkUnusedByViews(column); err != nil {
		return err
	}
	if err := d.checkUnusedByPolicies(column); err != nil {
		return err
	}
	if column.Type = to; d.Kind == catalog.Stream {
		column.Missing = nil // The stream's history has it, in the type that it had.
	}
	return d.retypeDefault(column)
}

func (d *draft) checkRetype(column *catalog.Column, to types.Type) error {
	if d.isTTLColumn(column) {
		return errTTLColumn("alter type of", column.Name)
	}
	if column.Identity != catalog.NoIdentity && !isInteger(to) {
		return errIdentityType
	}
	for _, index := range d.Indexes {
		if err := checkOrdered(to); err != nil && slices.Contains(index.Columns, column.ID) {
			return err
		}
	}
	return d.checkColumn(column.Name, to)
}

// convertValues arranges for a column's stored values to become of another type.
func (d *draft) convertValues(column *catalog.Column, to types.Type, using *ast.StoredExpr) (err error) {
	if !d.hasRows() && using != nil {
		return sql.Unsupported("USING on a stream").WithHint("A stream keeps no rows to convert.")
	}
	if !d.hasRows() || using == nil && fitsUnchanged(column.Type, to) {
		return nil
	}
	var value expr.Expr = &expr.Column{Index: d.before.Position(column.ID), T: column.Type, Name: column.Name}
	refusal := sql.Errorf(sql.DatatypeMismatch, `column "%s" cannot be cast automatically to type %s`, column.Name, to.Plain()).
		WithHint(`You might need to specify "USING %s::%s".`, parser.QuoteIdent(column.Name), to)
	if using != nil {
		if value, _, err = d.bindExpr(using, d.before, "transform expressions"); err != nil {
			return err
		}
		refusal.Message, refusal.Hint = "result of USING clause for "+refusal.Message, "You might need to add an explicit cast."
	}
	if !expr.CanCoerce(value.Type(), to, expr.Assignment) {
		return refusal
	}
	typer := expr.Typer{Format: &d.session.Env.Format}
	d.computed[column.ID], err = typer.Coerce(value, to, expr.Assignment)
	return err
}

// fitsUnchanged reports whether every stored value of one type is one of the other.
func fitsUnchanged(from, to types.Type) bool {
	isText := func(t types.Type) bool { return t.Is(types.Text) || t.Is(types.Varchar) }
	return from == to || isText(from) && isText(to) && (to.Mod == 0 || from.Mod != 0 && from.Mod <= to.Mod)
}

func (d *draft) checkUnusedByViews(column *catalog.Column) error {
	for view := range d.catalog.Relations() {
		if view.Query.Uses(d.ID, column.ID) {
			return sql.Errorf(sql.FeatureNotSupported, "cannot alter type of a column used by a view or rule").
				WithDetail(`rule _RETURN on %s depends on column "%s"`, d.describe(whole(view.ID)), column.Name)
		}
	}
	return nil
}

// retypeDefault makes sure that a column's default suits its new type.
func (d *draft) retypeDefault(column *catalog.Column) error {
	if column.Identity != catalog.NoIdentity {
		sequence := d.catalog.Relation(column.Sequence).Clone()
		retypeSequence(sequence.Sequence, column.Type.Kind)
		return d.configureSequence(sequence, nil)
	}
	if _, err := plan.BindDefault(d.Relation, d.Position(column.ID), d.stored()); err != nil {
		return sql.Errorf(sql.DatatypeMismatch, `default for column "%s" cannot be cast automatically to type %s`, column.Name, column.Type.Plain())
	}
	return nil
}

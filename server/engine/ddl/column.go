package ddl

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

var serialKinds = map[string]types.Kind{
	"smallserial": types.Int2, "serial2": types.Int2,
	"serial": types.Int4, "serial4": types.Int4,
	"bigserial": types.Int8, "serial8": types.Int8,
}

// systemColumns are reserved as in PostgreSQL, so a definition moves either way.
var systemColumns = []string{"tableoid", "cmax", "xmax", "cmin", "xmin", "ctid"}

// appendColumn adds a column with no constraints.
func (d *draft) appendColumn(name string, t types.Type) (*catalog.Column, error) {
	if d.LastColumn >= sql.MaxColumns {
		return nil, sql.Errorf(sql.TooManyColumns, "tables can have at most %d columns", sql.MaxColumns)
	}
	if d.ColumnNamed(name) >= 0 {
		return nil, sql.Errorf(sql.DuplicateColumn, `column "%s" specified more than once`, name)
	}
	if err := d.checkColumn(name, t); err != nil {
		return nil, err
	}
	d.LastColumn++
	d.Columns = append(d.Columns, catalog.Column{ID: d.LastColumn, Name: name, Type: t})
	return &d.Columns[len(d.Columns)-1], nil
}

func (d *draft) checkColumn(name string, t types.Type) error {
	switch {
	case d.Kind == catalog.Table && slices.Contains(systemColumns, name):
		return sql.Errorf(sql.DuplicateColumn, `column name "%s" conflicts with a system column name`, name)
	case t.Kind == types.Unknown || t.Kind == types.Record || t.Kind == types.Void:
		return sql.Errorf(sql.InvalidTableDefinition, `column "%s" has pseudo-type %s`, name, t)
	}
	return nil
}

// defineColumn adds a column with its default. Its other constraints become pending.
func (d *draft) defineColumn(def *ast.ColumnDef) error {
	t, serial, err := columnType(def)
	if err != nil {
		return err
	}
	if err := d.checkConflicts(def, serial); err != nil {
		return err
	}
	column, err := d.appendColumn(def.Name, t)
	if err != nil {
		return err
	}
	own := []ast.Ident{{Pos: def.Pos, Name: def.Name}}
	for _, constraint := range def.Constraints {
		switch constraint.Kind {
		case ast.NullConstraint:
		case ast.DefaultConstraint:
			err = d.setDefault(column, constraint.Expr)
		case ast.IdentityConstraint:
			err = d.makeIdentity(column, constraint)
		default:
			lifted := *constraint
			lifted.Columns = own
			d.pending = append(d.pending, &lifted)
		}
		if err != nil {
			return err
		}
	}
	if serial || column.Identity != catalog.NoIdentity {
		d.pending = append(d.pending, &ast.Constraint{Kind: ast.NotNullConstraint, Columns: own})
	}
	if serial {
		return d.attachSequence(column, nil)
	}
	return nil
}

// columnType resolves the type of a new column, and reports whether it is a serial one.
func columnType(def *ast.ColumnDef) (t types.Type, serial bool, err error) {
	name := def.Type
	kind, serial := serialKinds[name.Name]
	switch {
	case !serial || name.Schema != "":
		if t, err = plan.ResolveType(name); err != nil {
			return t, false, err
		}
	case name.Array:
		return t, false, sql.Errorf(sql.FeatureNotSupported, "array of serial is not implemented").At(name.Position())
	case len(name.Modifiers) > 0:
		return t, false, sql.Errorf(sql.SyntaxError, `type modifier is not allowed for type "%s"`, kind.Type()).At(name.Position())
	default:
		t = kind.Type()
	}
	if def.Collation != nil {
		err = plan.CheckCollation(t, *def.Collation)
	}
	return t, serial, err
}

// checkConflicts refuses constraints of one column that contradict each other.
func (d *draft) checkConflicts(def *ast.ColumnDef, serial bool) error {
	constraints := def.Constraints
	if serial {
		constraints = append(slices.Clip(constraints), &ast.Constraint{Kind: ast.DefaultConstraint}, &ast.Constraint{Kind: ast.NotNullConstraint})
	}
	count := map[ast.ConstraintKind]int{}
	for _, constraint := range constraints {
		count[constraint.Kind]++
		var conflict string
		switch defaults, identities := count[ast.DefaultConstraint], count[ast.IdentityConstraint]; {
		case defaults > 1:
			conflict = "multiple default values specified"
		case identities > 1:
			conflict = "multiple identity specifications"
		case defaults > 0 && identities > 0:
			conflict = "both default and identity specified"
		case count[ast.NullConstraint] > 0 && count[ast.NotNullConstraint]+count[ast.PrimaryKeyConstraint]+identities > 0:
			conflict = "conflicting NULL/NOT NULL declarations"
		default:
			continue
		}
		return sql.Errorf(sql.SyntaxError, `%s for column "%s" of %s "%s"`, conflict, def.Name, d.Kind, d.Name).At(constraint.Position())
	}
	return nil
}

// setDefault replaces a column's default, or with nil removes it.
func (d *draft) setDefault(column *catalog.Column, value *ast.StoredExpr) (err error) {
	column.Default, column.Sequence = nil, 0
	if value == nil {
		return nil
	}
	if literal, ok := value.Expr.(*ast.Literal); ok && literal.Kind == ast.Null {
		return nil
	}
	column.Default, err = d.bindDefault(column, value)
	return err
}

// makeIdentity makes a column GENERATED AS IDENTITY.
func (d *draft) makeIdentity(column *catalog.Column, identity *ast.Constraint) error {
	if !isInteger(column.Type) {
		return errIdentityType
	}
	for _, option := range identity.Sequence {
		if option.Name == "as" || option.Name == "owned by" {
			return sql.Errorf(sql.SyntaxError, "conflicting or redundant options").At(option.Position())
		}
	}
	column.Identity = identityKind(identity.Always)
	return d.attachSequence(column, identity.Sequence)
}

func identityKind(always bool) catalog.Identity {
	if always {
		return catalog.IdentityAlways
	}
	return catalog.IdentityByDefault
}

var errIdentityType = sql.Errorf(sql.InvalidParameterValue, "identity column type must be smallint, integer, or bigint")

// attachSequence makes the sequence that a serial or identity column owns and draws from.
func (d *draft) attachSequence(column *catalog.Column, options []ast.SequenceOption) error {
	sequence := d.newSequence(d.Schema, chooseName(d.Name, []string{column.Name}, "seq", d.isRelation), column.Type.Kind)
	sequence.Owner = d.Owner
	sequence.Sequence.OwnerRelation, sequence.Sequence.OwnerColumn = d.ID, column.ID
	column.Sequence = sequence.ID
	return d.configureSequence(sequence, options)
}

package plan

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// Some of Volt's words are names of columns to PostgreSQL, so only the binder
// can tell that they mean something else. A column of that name always wins.

// bindVoltWord binds a bare NOW or MIGRATING, for which no column was found. It returns nil for any other name.
func (b *binder) bindVoltWord(ref *ast.ColumnRef, sc *scope) (expr.Expr, error) {
	switch {
	case ref.Relation != "":
	case ref.Name == "now":
		return b.bindCall(&ast.Call{Pos: ref.Pos, Name: "now"}, sc)
	case ref.Name == "migrating" && slices.ContainsFunc(sc.ranges, func(r *rangeVar) bool { return migrates(r.relation) }):
		return expr.Bool(false), nil // A row leaves in the commit that migrates it.
	}
	return nil, nil
}

func migrates(relation *catalog.Relation) bool {
	return relation != nil && relation.Kind == catalog.Table && relation.Target != ""
}

// missingVoltFunctions are refused by name, so that a script can go on without what uses them.
var missingVoltFunctions = func() map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(`array_element astext bin bit_shift_left bit_shift_right bitand bitnot bitor bitxor centroid
		contains csc datediff day dayofmonth dayofweek dayofyear distance dwithin field format_currency from_unixtime hex hour
		inet6_aton inet6_ntoa inet_aton inet_ntoa is_valid_timestamp isinvalidreason isvalid latitude longitude makevalidpolygon
		max_valid_timestamp min_valid_timestamp minute month numinteriorrings numpoints pointfromtext polygonfromtext quarter
		regexp_position sec second set_field space str validpolygonfromtext week weekday weekofyear year`) {
		set[name] = true
	}
	return set
}()

// bindVoltCall binds TO_TIMESTAMP(unit, n) and MIGRATING(). It returns nil for any other call.
func (b *binder) bindVoltCall(call *ast.Call, sc *scope) (expr.Expr, error) {
	if call.Name == "migrating" && len(call.Args) == 0 {
		return b.bindVoltWord(&ast.ColumnRef{Pos: call.Pos, Name: call.Name}, sc)
	}
	if missingVoltFunctions[call.Name] {
		return nil, sql.Unsupported("Volt's function %s", strings.ToUpper(call.Name)).
			WithHint("Use PostgreSQL's form, such as CAST(a AS json) ->> 'key', EXTRACT(YEAR FROM a) or a & b.")
	}
	if call.Name != "to_timestamp" || len(call.Args) != 2 {
		return nil, nil
	}
	unit, ok := call.Args[0].(*ast.ColumnRef)
	if !ok || unit.Relation != "" || !expr.IsEpochUnit(unit.Name) {
		return nil, nil
	}
	second, err := b.bindExpr(call.Args[1], sc)
	if err != nil {
		return nil, err
	}
	// PostgreSQL's function takes a text and its template.
	isText := func(t types.Type) bool { return expr.CanCoerce(t, types.Text.Type(), expr.Implicit) }
	if _, column, _ := b.findColumn(unit, sc); column != nil && isText(column.value.Type) && isText(second.Type()) {
		first, err := b.bindExpr(unit, sc)
		if err != nil {
			return nil, err
		}
		return b.bindFunction(call, []expr.Expr{first, second}, sc)
	}
	renamed := *call
	renamed.Name = "from_epoch"
	return b.bindFunction(&renamed, []expr.Expr{expr.Text(unit.Name), second}, sc)
}

// overwriting spells out the clause of an UPSERT, which supplies the columns at some positions.
func overwriting(clause *ast.OnConflict, relation *catalog.Relation, supplied []int) (*ast.OnConflict, error) {
	key := relation.PrimaryKey()
	if key == nil {
		return nil, sql.Errorf(sql.InvalidColumnReference, `UPSERT needs a primary key, and %s "%s" has none`, relation.Kind, relation.Name).
			WithHint("Use INSERT.").At(clause.Position())
	}
	spelled := &ast.OnConflict{Pos: clause.Pos, Constraint: key.Name, Overwrites: true}
	for _, at := range supplied {
		if at < 0 || relation.Columns[at].Identity == catalog.IdentityAlways {
			continue
		}
		name := relation.Columns[at].Name
		spelled.Set = append(spelled.Set, ast.Assignment{
			Columns: []ast.Ident{{Pos: clause.Pos, Name: name}}, Value: &ast.ColumnRef{Pos: clause.Pos, Relation: "excluded", Name: name},
		})
	}
	return spelled, nil
}

// checkMigrates admits the relation of a MIGRATE statement.
func checkMigrates(relation *catalog.Relation) error {
	if migrates(relation) {
		return nil
	}
	return sql.Errorf(sql.WrongObjectType, `cannot migrate from %s "%s"`, relation.Kind, relation.Name).
		WithHint("MIGRATE takes a table that was created with MIGRATE TO TARGET.")
}

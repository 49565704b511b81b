package pgcatalog

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

const family expr.Family = "Catalog"

// function registers a function that reads the session's State.
func function[R expr.Value](signature string, f func(s *State, r *expr.Row) (R, error)) *expr.Function {
	return family.Define(signature, expr.PerRow(func(r *expr.Row) (result R, err error) {
		s, ok := r.Env.Format.Names.(*State)
		if !ok {
			return result, sql.Unsupported("a catalog function outside a session")
		}
		return f(s, r)
	})).Stable()
}

func constant[R expr.Value](value R) func(*State, *expr.Row) (R, error) {
	return func(*State, *expr.Row) (R, error) { return value, nil }
}

// id returns the first argument, an OID.
func id(r *expr.Row) catalog.ID { return catalog.ID(r.Int(0)) }

func nullIfEmpty(text string) (string, error) { return text, pick(text == "", expr.ErrNull, nil) }

func init() {
	function("pg_table_is_visible(oid) bool", func(s *State, r *expr.Row) (int64, error) {
		relation, index := s.class(id(r))
		if relation == nil {
			return 0, expr.ErrNull
		}
		return types.BoolInt(s.scope().IsVisible(relation.Schema, className(relation, index))), nil
	})
	// All objects of these kinds are in pg_catalog, which is always on the search path.
	for _, kind := range []string{"type", "function", "operator", "opclass", "collation", "statistics_obj"} {
		function("pg_"+kind+"_is_visible(oid) bool", constant(int64(1)))
	}
	function("format_type(oid, int4) text", formatType).WithNulls()
	function("pg_get_serial_sequence(text, text) text", serialSequence)
	family.DefineSet("pg_get_keywords() setof word text, catcode char, barelabel bool, catdesc text, baredesc text", keywords).Stable()
	family.DefineSet("_pg_expandarray(anyarray) setof x anyelement, n int4", expandArray)
}

func formatType(_ *State, r *expr.Row) (string, error) {
	t, known := types.FromOID(uint32(r.Int(0)))
	switch {
	case r.IsNull(0):
		return "", expr.ErrNull
	case !known:
		name, isPseudo := pseudoTypeName(uint32(r.Int(0)))
		return pick(isPseudo, name, pick(r.Int(0) == 0, "-", "???")), nil
	case r.IsNull(1):
	case r.Int(1) >= 0:
		t.Mod = int32(r.Int(1)) + 1
	case t.Kind == types.Char:
		// With no length, "character" would read back as character(1).
		return "bpchar" + pick(t.Array, "[]", ""), nil
	}
	return t.String(), nil
}

func serialSequence(s *State, r *expr.Row) (string, error) {
	oid, err := s.OIDOf(types.RegClass, r.Text(0))
	if err != nil {
		return "", err
	}
	table, index := s.class(catalog.ID(oid))
	at := table.ColumnNamed(r.Text(1))
	if at < 0 {
		return "", sql.Errorf(sql.UndefinedColumn, `column "%s" of relation "%s" does not exist`, r.Text(1), className(table, index))
	}
	for relation := range s.Catalog.NamedRelations() {
		if q := relation.Sequence; q != nil && q.OwnerRelation == catalog.ID(oid) && q.OwnerColumn == table.Columns[at].ID {
			return s.qualifiedName(relation, relation.Name), nil
		}
	}
	return "", expr.ErrNull
}

var keywordCategories = map[parser.Category]string{
	parser.Unreserved: "unreserved", parser.ColumnName: "unreserved (cannot be function or type name)",
	parser.FunctionName: "reserved (can be function or type name)", parser.Reserved: "reserved",
}

func keywords(*expr.Row) (expr.Filler, error) {
	text := types.Text.Type()
	columns := types.NewBatch(text, types.InternalChar.Type(), types.Bool.Type(), text, text).Columns
	for _, keyword := range parser.Keywords() {
		columns[0].AppendString(keyword.Word)
		columns[1].AppendString(string(keyword.Category))
		columns[2].AppendBool(!keyword.NeedsAs)
		columns[3].AppendString(keywordCategories[keyword.Category])
		columns[4].AppendString(pick(keyword.NeedsAs, "requires AS", "can be bare label"))
	}
	return expr.Emit(columns...), nil
}

// expandArray gives each element with its place, counted from 1.
func expandArray(r *expr.Row) (expr.Filler, error) {
	elements, places := types.NewVector(r.Args[0].Type.Element()), types.NewVector(types.Int4.Type())
	types.UnpackArray(r.Text(0), elements)
	for i := range elements.Len() {
		places.AppendInt(int64(i + 1))
	}
	return expr.Emit(elements, places), nil
}

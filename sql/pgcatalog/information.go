package pgcatalog

import (
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// The columns with which most views of information_schema start.
const (
	tableColumns      = ` table_catalog:name=` + catalog.DatabaseName + ` table_schema:name table_name:name `
	constraintColumns = ` constraint_catalog:name=` + catalog.DatabaseName + ` constraint_schema:name constraint_name:name `
)

func init() {
	define(13502, "information_schema.schemata", `catalog_name:name schema_name:name schema_owner:name
		default_character_set_catalog:name default_character_set_schema:name default_character_set_name:name
		sql_path:varchar`, schemataRows)
	define(13545, "information_schema.tables", tableColumns+`table_type:varchar self_referencing_column_name:name
		reference_generation:varchar user_defined_type_catalog:name user_defined_type_schema:name
		user_defined_type_name:name is_insertable_into:yes_or_no is_typed:yes_or_no=NO commit_action:varchar`, eachListed(ifSeen(catalog.TablePrivileges&^catalog.Maintain, tableRows)))
	define(13416, "information_schema.columns", tableColumns+`column_name:name ordinal_position:int4
		column_default:varchar is_nullable:yes_or_no data_type:varchar character_maximum_length:int4
		character_octet_length:int4 numeric_precision:int4 numeric_precision_radix:int4 numeric_scale:int4
		datetime_precision:int4 interval_type:varchar interval_precision:int4 character_set_catalog:name
		character_set_schema:name character_set_name:name collation_catalog:name collation_schema:name
		collation_name:name domain_catalog:name domain_schema:name domain_name:name udt_catalog:name
		udt_schema:name=pg_catalog udt_name:name scope_catalog:name scope_schema:name scope_name:name
		maximum_cardinality:int4 dtd_identifier:name is_self_referencing:yes_or_no=NO is_identity:yes_or_no=NO
		identity_generation:varchar identity_start:varchar identity_increment:varchar identity_maximum:varchar
		identity_minimum:varchar identity_cycle:yes_or_no=NO is_generated:varchar=NEVER generation_expression:varchar
		is_updatable:yes_or_no`, eachListed(ifSeen(catalog.ColumnPrivileges, columnRows)))
	define(13603, "information_schema.views", tableColumns+`view_definition:varchar check_option:varchar=NONE
		is_updatable:yes_or_no=NO is_insertable_into:yes_or_no=NO is_trigger_updatable:yes_or_no=NO
		is_trigger_deletable:yes_or_no=NO is_trigger_insertable_into:yes_or_no=NO`, eachListed(ifSeen(catalog.TablePrivileges&^catalog.Maintain, viewRows)))
	define(13506, "information_schema.sequences", `sequence_catalog:name sequence_schema:name sequence_name:name
		data_type:varchar numeric_precision:int4 numeric_precision_radix:int4=2 numeric_scale:int4=0 start_value:varchar
		minimum_value:varchar maximum_value:varchar increment:varchar cycle_option:yes_or_no`, eachRelation(ifSeen(catalog.SequencePrivileges, plainSequenceRows)))
	define(13531, "information_schema.table_constraints", constraintColumns+tableColumns+`constraint_type:varchar
		is_deferrable:yes_or_no=NO initially_deferred:yes_or_no=NO enforced:yes_or_no=YES nulls_distinct:yes_or_no`,
		eachSeenConstraint(catalog.TablePrivileges&^(catalog.Select|catalog.Maintain), tableConstraintRows))
	define(13381, "information_schema.check_constraints", constraintColumns+`check_clause:varchar`, eachSeenConstraint(0, checkRows))
	define(13449, "information_schema.key_column_usage", constraintColumns+tableColumns+`column_name:name
		ordinal_position:int4 position_in_unique_constraint:int4`, eachSeenConstraint(catalog.ColumnPrivileges, keyColumnRows))
	define(13421, "information_schema.constraint_column_usage", tableColumns+`column_name:name`+constraintColumns,
		eachSeenConstraint(0, constraintColumnRows))
}

func yesNo(condition bool) string { return pick(condition, "YES", "NO") }

// eachListed is eachRelation for whatever has rows to read. Unlike in PostgreSQL
// that includes materialized views, since some tools look nowhere else.
func eachListed(rows func(s *State, relation *catalog.Relation, emit func(row))) generator {
	return eachRelation(func(s *State, relation *catalog.Relation, emit func(row)) {
		if relation.Kind == catalog.Sequence {
			return
		}
		rows(s, relation, func(r row) {
			r["table_schema"], r["table_name"] = s.schemaName(relation), relation.Name
			emit(r)
		})
	})
}

func schemataRows(s *State, emit func(row)) {
	for _, schema := range s.Catalog.Schemas() {
		if s.sees(schema.ACL(), catalog.SchemaPrivileges) {
			emit(row{"catalog_name": catalog.DatabaseName, "schema_name": schema.Name, "schema_owner": s.roleName(schema.Owner)})
		}
	}
}

func tableRows(_ *State, relation *catalog.Relation, emit func(row)) {
	emit(row{
		"table_type":         pick(relkind(relation) == "r", "BASE TABLE", "VIEW"),
		"is_insertable_into": yesNo(relation.Kind == catalog.Table || relation.Kind == catalog.Stream && relation.Derivation == nil),
	})
}

func viewRows(s *State, relation *catalog.Relation, emit func(row)) {
	if relkind(relation) != "r" {
		emit(row{"view_definition": when(s.owns(relation.Owner), orNull(s.viewText(relation)))})
	}
}

func columnRows(s *State, relation *catalog.Relation, emit func(row)) {
	for i, column := range relation.Columns {
		r := row{
			"column_name": column.Name, "ordinal_position": column.ID, "is_nullable": yesNo(!column.NotNull),
			"data_type": pick(column.Type.Array, "ARRAY", column.Type.Kind.String()), "udt_catalog": catalog.DatabaseName,
			"udt_name": column.Type.InternalName(), "dtd_identifier": column.ID, "is_updatable": yesNo(relation.Kind == catalog.Table),
		}
		if hasDefault(&column) {
			r["column_default"] = func() any { return s.defaultText(relation, i) }
		}
		if column.Identity != catalog.NoIdentity {
			q := s.Catalog.Relation(column.Sequence).Sequence
			r["is_identity"], r["identity_generation"] = "YES", pick(column.Identity == catalog.IdentityAlways, "ALWAYS", "BY DEFAULT")
			r["identity_start"], r["identity_increment"] = q.Start, q.Increment
			r["identity_maximum"], r["identity_minimum"], r["identity_cycle"] = q.Max, q.Min, yesNo(q.Cycle)
		}
		if !column.Type.Array {
			describeLimits(r, column.Type)
		}
		emit(r)
	}
}

// describeLimits fills in the length, precision and scale of a scalar type.
func describeLimits(r row, t types.Type) {
	const longestText, utf8Bytes, microDigits = 1 << 30, 4, 6
	modifiers := modifiersOf(t)
	switch t.Kind {
	case types.Text, types.Varchar, types.Char:
		r["character_octet_length"] = longestText
		if len(modifiers) > 0 {
			r["character_maximum_length"], r["character_octet_length"] = modifiers[0], modifiers[0]*utf8Bytes
		}
	case types.Int2, types.Int4, types.Int8:
		r["numeric_precision"], r["numeric_precision_radix"], r["numeric_scale"] = t.Size()*8, 2, 0
	case types.Float4, types.Float8:
		r["numeric_precision"], r["numeric_precision_radix"] = pick(t.Kind == types.Float4, 24, 53), 2
	case types.Numeric:
		if r["numeric_precision_radix"] = 10; len(modifiers) > 1 {
			r["numeric_precision"], r["numeric_scale"] = modifiers[0], modifiers[1]
		}
	case types.Date:
		r["datetime_precision"] = 0
	case types.Time, types.Timestamp, types.Timestamptz, types.Interval:
		r["datetime_precision"] = append(modifiers, microDigits)[0]
		if fields, ok := strings.CutPrefix(t.String(), "interval "); ok {
			r["interval_type"] = strings.ToUpper(fields)
		}
	default:
	}
}

// modifiersOf returns the numbers in the parentheses of a type's name.
func modifiersOf(t types.Type) (modifiers []int) {
	_, rest, _ := strings.Cut(t.String(), "(")
	list, _, _ := strings.Cut(rest, ")")
	for text := range strings.SplitSeq(list, ",") {
		if n, err := strconv.Atoi(text); err == nil {
			modifiers = append(modifiers, n)
		}
	}
	return modifiers
}

// plainSequenceRows leaves out the sequences of identity columns, as the standard does.
func plainSequenceRows(s *State, relation *catalog.Relation, emit func(row)) {
	q := relation.Sequence
	if q == nil || q.OwnerRelation != 0 && columnOf(s.Catalog.Relation(q.OwnerRelation), q.OwnerColumn).Identity != catalog.NoIdentity {
		return
	}
	emit(row{
		"sequence_catalog": catalog.DatabaseName, "sequence_schema": s.schemaName(relation), "sequence_name": relation.Name,
		"data_type": q.Kind.String(), "numeric_precision": q.Kind.Type().Size() * 8, "start_value": q.Start,
		"minimum_value": q.Min, "maximum_value": q.Max, "increment": q.Increment, "cycle_option": yesNo(q.Cycle),
	})
}

// constraintRow returns the columns that name a constraint and its table.
func (s *State) constraintRow(c constraint) row {
	schema := s.schemaName(c.relation)
	return row{"constraint_schema": schema, "constraint_name": c.name, "table_schema": schema, "table_name": c.relation.Name}
}

func tableConstraintRows(s *State, c constraint, emit func(row)) {
	r := s.constraintRow(c)
	switch c.kind {
	case "p":
		r["constraint_type"] = "PRIMARY KEY"
	case "u":
		r["constraint_type"], r["nulls_distinct"] = "UNIQUE", yesNo(!c.index.NullsNotDistinct)
	default:
		r["constraint_type"] = "CHECK"
	}
	emit(r)
}

func checkRows(s *State, c constraint, emit func(row)) {
	r := s.constraintRow(c)
	switch c.kind {
	case "c":
		r["check_clause"] = s.checkText(c.relation, c.check)
	case "n":
		r["check_clause"] = columnOf(c.relation, c.columns[0]).Name + " IS NOT NULL"
	default:
		return
	}
	emit(r)
}

func keyColumnRows(s *State, c constraint, emit func(row)) {
	if c.index != nil {
		constraintColumnRows(s, c, emit)
	}
}

func constraintColumnRows(s *State, c constraint, emit func(row)) {
	for i, id := range c.columns {
		r := s.constraintRow(c)
		r["column_name"], r["ordinal_position"] = columnOf(c.relation, id).Name, i+1
		emit(r)
	}
}

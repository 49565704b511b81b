package pgcatalog

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
)

// A row gives values by column name; a column that it leaves out has its default.
// A value is nil, a boolean, an integer, a string in the type's text form, a slice
// for an array, or a func() any that is called only if the column is read.
type row map[string]any

// A generator passes each row of a virtual table to emit.
type generator func(s *State, emit func(row))

type table struct {
	relation *catalog.Relation
	// defaults holds one value for each column.
	defaults *types.Batch
	// rows is nil for a table that is always empty.
	rows generator
}

// tables is written only while the package initializes.
var tables = map[catalog.ID]*table{}

// define registers a virtual table. Its name may start with "information_schema.".
// Its columns are separated by white space, each as name:type or name:type=default,
// with types as pg_type names them. Without a default, a column's is NULL.
func define(id catalog.ID, name, columns string, rows generator) {
	relation := &catalog.Relation{ID: id, Kind: catalog.System, Schema: catalog.SystemSchema, Name: name, Owner: catalog.BootstrapRole}
	if bare, ok := strings.CutPrefix(name, "information_schema."); ok {
		relation.Schema, relation.Name = catalog.InformationSchema, bare
	}
	defaults := &types.Batch{Len: 1}
	for spec := range strings.FieldsSeq(columns) {
		column, value, err := parseColumn(spec)
		if err != nil || tables[id] != nil {
			panic(fmt.Sprintf("pgcatalog: bad definition of %s at %s: %v", name, spec, err))
		}
		relation.LastColumn++
		relation.Columns = append(relation.Columns, catalog.Column{ID: relation.LastColumn, Name: column, Type: value.Type})
		defaults.Columns = append(defaults.Columns, value)
	}
	tables[id] = &table{relation, defaults, rows}
	catalog.RegisterSystem(relation)
}

func parseColumn(spec string) (name string, value *types.Vector, err error) {
	spec, text, hasDefault := strings.Cut(spec, "=")
	name, typeName, _ := strings.Cut(spec, ":")
	typeName, array := strings.CutSuffix(typeName, "[]")
	var modifiers []int32
	if typeName == "yes_or_no" { // A domain of information_schema.
		typeName, modifiers = "varchar", []int32{3}
	}
	t, err := types.Lookup(typeName, modifiers, array)
	if err != nil {
		return "", nil, err
	}
	if value = types.NewVector(t); hasDefault {
		return name, value, value.AppendText(text, nil)
	}
	value.AppendNull()
	return name, value, nil
}

// Scan reads a relation of kind catalog.System or catalog.Sequence.
func Scan(scan exec.Scan, state *State) (exec.Rows, error) {
	t := tables[scan.Relation.ID]
	if scan.Relation.Kind == catalog.Sequence {
		t = sequenceTable(scan.Relation)
	}
	if t == nil {
		return nil, sql.Errorf(sql.InternalError, `"%s" is not a system relation`, scan.Relation.Name)
	}
	result := &batches{}
	var failure error
	if t.rows != nil {
		t.rows(state, func(r row) {
			if failure == nil {
				failure = t.appendRow(result.open(t.relation, scan.Columns), scan.Columns, r)
			}
		})
	}
	return result, failure
}

func (t *table) appendRow(batch *types.Batch, columns []int, r row) error {
	batch.Len++
	for i, at := range columns {
		name := t.relation.Columns[at].Name
		if value, given := r[name]; !given {
			batch.Columns[i].AppendFrom(t.defaults.Columns[at], 0)
		} else if err := appendValue(batch.Columns[i], value); err != nil {
			return fmt.Errorf("%s.%s: %w", t.relation.Name, name, err)
		}
	}
	return nil
}

func appendValue(v *types.Vector, value any) error {
	if lazy, ok := value.(func() any); ok {
		value = lazy()
	}
	switch x, isInts := reflect.ValueOf(value), v.Type.Class() == types.Ints; {
	case value == nil:
		v.AppendNull()
	case x.Kind() == reflect.String:
		return v.AppendText(x.String(), nil)
	case x.Kind() == reflect.Bool && isInts:
		v.AppendBool(x.Bool())
	case x.CanInt() && isInts:
		v.AppendInt(x.Int())
	case x.CanUint() && isInts:
		v.AppendInt(int64(x.Uint()))
	case x.CanInt():
		return v.AppendText(fmt.Sprint(x.Int()), nil)
	case x.Kind() == reflect.Slice && v.Type.IsList():
		elements := types.NewVector(v.Type.Element())
		for i := range x.Len() {
			if err := appendValue(elements, x.Index(i).Interface()); err != nil {
				return err
			}
		}
		v.AppendString(types.PackArray(elements))
	default:
		return fmt.Errorf("a %T is no value of type %s", value, v.Type)
	}
	return nil
}

// orNull returns NULL in place of a zero value, such as an empty string.
func orNull[T comparable](value T) any {
	var zero T
	return when(value != zero, value)
}

// when returns value if condition holds, and otherwise NULL.
func when(condition bool, value any) any {
	if condition {
		return value
	}
	return nil
}

// batches is the exec.Rows of a scan, all computed at its start.
type batches struct{ list []*types.Batch }

// open returns the batch that has room for another row.
func (b *batches) open(relation *catalog.Relation, columns []int) *types.Batch {
	if len(b.list) == 0 || b.list[len(b.list)-1].Len == types.BatchRows {
		batch := new(types.Batch)
		for _, at := range columns {
			batch.Columns = append(batch.Columns, types.NewVector(relation.Columns[at].Type))
		}
		b.list = append(b.list, batch)
	}
	return b.list[len(b.list)-1]
}

func (b *batches) Next() (next *types.Batch, err error) {
	if len(b.list) > 0 {
		next, b.list = b.list[0], b.list[1:]
	}
	return next, nil
}

func (b *batches) Close() {}

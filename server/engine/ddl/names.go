package ddl

import (
	"iter"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// chooseName returns the name that PostgreSQL would make up: relation, columns
// and label joined by underscores, with a number after it until it is free.
func chooseName(relation string, columns []string, label string, taken func(string) bool) string {
	middle := strings.Join(columns, "_")
	name := joinName(relation, middle, label)
	for n := 1; taken(name); n++ {
		name = joinName(relation, middle, label+strconv.Itoa(n))
	}
	return name
}

// joinName fits the parts into a name by cutting the longer of the first two.
func joinName(first, middle, label string) string {
	suffix := "_" + label
	if middle == "" {
		return types.Clip(first, sql.MaxNameBytes-len(suffix)) + suffix
	}
	room := sql.MaxNameBytes - len(suffix) - len("_")
	middleBytes := min(len(middle), max(room/2, room-len(first)))
	return types.Clip(first, room-middleBytes) + "_" + types.Clip(middle, middleBytes) + suffix
}

// constraintNames yields the names of all of a relation's constraints.
func constraintNames(relation *catalog.Relation) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range relation.Columns {
			if column := &relation.Columns[i]; column.NotNull && !yield(column.NotNullName) {
				return
			}
		}
		for _, check := range relation.Checks {
			if !yield(check.Name) {
				return
			}
		}
		for _, index := range relation.Indexes {
			if index.Constraint != 0 && !yield(index.Name) {
				return
			}
		}
	}
}

// isRelation reports whether a relation or index in the draft's schema has the name.
func (d *draft) isRelation(name string) bool { return d.requireFree(d.Schema, name) != nil }

// isConstraint reports whether any constraint in the draft's schema has the
// name. Only a name that is made up has to be that unique.
func (d *draft) isConstraint(name string) bool {
	if d.neighbours == nil {
		d.neighbours = map[string]bool{}
		for other := range d.catalog.Relations() {
			if other.Schema != d.Schema || other.ID == d.ID {
				continue
			}
			for name := range constraintNames(other) {
				// A name that is made up keeps at least this much of its relation's.
				if strings.HasPrefix(name, types.Clip(d.Name, 16)) {
					d.neighbours[name] = true
				}
			}
		}
	}
	return d.neighbours[name] || findConstraint(d.Relation, name).exists()
}

// constraintName returns the name for a new constraint: the one written, or one made up.
func (d *draft) constraintName(written string, columns []string, label string) (string, error) {
	if written == "" {
		return chooseName(d.Name, columns, label, d.isConstraint), nil
	}
	if findConstraint(d.Relation, written).exists() {
		return "", sql.Errorf(sql.DuplicateObject, `constraint "%s" for relation "%s" already exists`, written, d.Name)
	}
	return written, nil
}

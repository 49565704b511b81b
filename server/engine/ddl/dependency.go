package ddl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
)

type objectKind uint8

const (
	schemaObject objectKind = iota
	relationObject
	columnObject
	defaultObject
	checkObject
	indexObject
	policyObject
	procedureObject
)

// An object is anything that can be dropped. A schema or a procedure has only an id. The rest
// have a relation, and its parts also a column or an id.
type object struct {
	kind     objectKind
	relation catalog.ID
	column   catalog.ColumnID
	id       catalog.ID
}

func whole(relation catalog.ID) object { return object{kind: relationObject, relation: relation} }

// A dependent cannot outlive some other object.
type dependent struct {
	object
	// automatic means that it goes without CASCADE, and without a notice.
	automatic bool
}

// dependencies lists, for each object, its dependents from oldest to newest.
type dependencies map[object][]dependent

func findDependencies(c *catalog.Catalog) dependencies {
	graph := dependencies{}
	for relation := range c.Relations() {
		self := whole(relation.ID)
		if relation.PartOf != 0 {
			graph.add(dependent{self, true}, whole(relation.PartOf))
			continue
		}
		if isOwned(relation) {
			owner := relation.Sequence
			graph.addColumns(dependent{self, true}, owner.OwnerRelation, owner.OwnerColumn)
		} else {
			graph.add(dependent{self, false}, object{kind: schemaObject, id: relation.Schema})
		}
		if table := relation.ExportedTable(); table != 0 {
			graph.add(dependent{self, true}, whole(table))
		} else {
			graph.addSource(self, relation.Query)
		}
		graph.addParts(relation)
		graph.addPolicies(relation)
		for _, key := range cmp.Or(relation.Query, new(catalog.Source)).Keys {
			graph.add(dependent{self, false}, object{kind: indexObject, relation: c.Holder(key).ID, id: key})
		}
	}
	graph.addProcedures(c)
	return graph
}

func (graph dependencies) addParts(relation *catalog.Relation) {
	for i := range relation.Columns {
		column := &relation.Columns[i]
		value := object{kind: defaultObject, relation: relation.ID, column: column.ID}
		if column.Default == nil && column.Sequence == 0 {
			continue
		}
		graph.addColumns(dependent{value, true}, relation.ID, column.ID)
		graph.addSource(value, column.Default)
		if column.Sequence != 0 {
			graph.add(dependent{value, false}, whole(column.Sequence))
		}
	}
	for _, check := range relation.Checks {
		self := object{kind: checkObject, relation: relation.ID, id: check.ID}
		graph.addColumns(dependent{self, true}, relation.ID, check.UsedColumns()...)
		graph.addSource(self, check.Expr)
	}
	for _, index := range relation.Indexes {
		graph.addColumns(dependent{object{kind: indexObject, relation: relation.ID, id: index.ID}, true}, relation.ID, index.Columns...)
	}
}

func (graph dependencies) add(d dependent, on object) { graph[on] = append(graph[on], d) }

// addColumns makes d depend on a relation and on some of its columns.
func (graph dependencies) addColumns(d dependent, relation catalog.ID, columns ...catalog.ColumnID) {
	graph.add(d, whole(relation))
	for _, column := range columns {
		graph.add(d, object{kind: columnObject, relation: relation, column: column})
	}
}

func (graph dependencies) addSource(o object, source *catalog.Source) {
	if source == nil {
		return
	}
	for _, binding := range source.Bindings {
		graph.addColumns(dependent{o, false}, binding.Relation, binding.UsedColumns()...)
	}
	for _, literal := range source.Literals {
		graph.add(dependent{o, false}, whole(literal.ID))
	}
}

// A casualty is an object that a DROP removes.
type casualty struct {
	object
	cause object
	// expected means that the statement names it, or something that it is part of.
	expected bool
}

// findDoomed returns the named objects and all that depend on them, in the order
// of PostgreSQL's messages: each before its own dependents, and older ones first.
func findDoomed(c *catalog.Catalog, named []object) (doomed []*casualty) {
	graph := findDependencies(c)
	seen := map[object]*casualty{}
	var visit func(d dependent, cause object)
	visit = func(d dependent, cause object) {
		if known := seen[d.object]; known != nil {
			known.expected = known.expected || d.automatic
			return
		}
		found := &casualty{d.object, cause, d.automatic}
		seen[d.object] = found
		for _, next := range slices.Backward(graph[d.object]) {
			visit(next, d.object)
		}
		doomed = append(doomed, found)
	}
	for _, o := range named {
		visit(dependent{o, true}, o)
	}
	slices.Reverse(doomed)
	return doomed
}

// describe names an object in a message.
func (c *command) describe(o object) string {
	if o.kind == schemaObject {
		return "schema " + c.catalog.Schema(o.id).Name
	}
	if o.kind == procedureObject {
		return c.describeProcedure(c.catalog.Procedure(o.id))
	}
	relation := c.catalog.Relation(o.relation)
	owner := relation.Noun() + " " + c.qualify(relation.Schema, relation.Name)
	switch o.kind {
	case columnObject:
		return fmt.Sprintf("column %s of %s", relation.Columns[relation.Position(o.column)].Name, owner)
	case defaultObject:
		o.kind = columnObject
		return "default value for " + c.describe(o)
	case checkObject:
		at := slices.IndexFunc(relation.Checks, func(check catalog.Check) bool { return check.ID == o.id })
		return fmt.Sprintf("constraint %s on %s", relation.Checks[at].Name, owner)
	case policyObject:
		return fmt.Sprintf("policy %s on %s", relation.Policies[policyWithID(relation, o.id)].Name, owner)
	case indexObject:
		_, index := c.catalog.Index(o.id)
		if index.Constraint == 0 {
			return "index " + c.qualify(relation.Schema, index.Name)
		}
		return fmt.Sprintf("constraint %s on %s", index.Name, owner)
	default:
		return owner
	}
}

// qualify quotes a relation's name, with its schema if the search path would miss it.
func (c *command) qualify(schema catalog.ID, name string) string {
	if c.scope().IsVisible(schema, name) {
		return parser.QuoteIdent(name)
	}
	return parser.QuoteIdent(c.catalog.Schema(schema).Name) + "." + parser.QuoteIdent(name)
}

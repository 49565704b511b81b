package catalog

import (
	"slices"

	"github.com/weirdb/weir/sql"
)

// A Scope gives relation names their meaning. A binder resolves every name
// through one, and so need not know whether its text is new or stored.
type Scope struct {
	Catalog *Catalog
	path    []string
	// user, unless it is 0, is kept to the schemas on which it has USAGE.
	user ID
	// source is what a stored scope replays, or a recording one collects.
	source            Source
	stored, recording bool
}

// Scope resolves names by a search path, in which the caller has replaced
// "$user". Schemas that do not exist are skipped.
func (c *Catalog) Scope(searchPath []string) *Scope { return &Scope{Catalog: c, path: searchPath} }

// StoredScope resolves names as they were when source was written.
func (c *Catalog) StoredScope(source *Source) *Scope {
	return &Scope{Catalog: c, source: *source, stored: true}
}

// RecordingScope is like Scope, and remembers what it resolves for Source.
func (c *Catalog) RecordingScope(searchPath []string) *Scope {
	return &Scope{Catalog: c, path: searchPath, recording: true}
}

// In returns a plain scope with the search path of s, in another catalog.
func (s *Scope) In(c *Catalog) *Scope { return c.Scope(s.path).For(s.user) }

// For keeps s to the schemas that a role may use, and returns it.
func (s *Scope) For(user ID) *Scope {
	s.user = user
	return s
}

func (s *Scope) mayUse(schema *Schema) bool {
	return s.user == 0 || s.Catalog.Allows(s.user, schema.ACL(), Usage)
}

// Denied returns an error if the role may not look into the named schema, and otherwise nil.
func (s *Scope) Denied(schema string) *sql.Error {
	if found := s.Catalog.SchemaNamed(schema); found != nil && !s.mayUse(found) {
		return found.ACL().Denied()
	}
	return nil
}

// Source returns text, which has been bound through this recording scope, in
// the form that is stored.
func (s *Scope) Source(text, zone string, now int64) *Source {
	source := s.source
	source.SQL, source.Zone, source.Now = text, zone, now
	return &source
}

// A Reference is a relation as some SQL text sees it.
type Reference struct {
	Relation *Relation
	// Columns are those that the text can name, in the order of a star.
	Columns []VisibleColumn
	record  []BoundColumn
}

// A VisibleColumn is a column under the name that the text knows it by.
type VisibleColumn struct {
	Name string
	// Position is its place in Relation.Columns. It is -1 for a column that has
	// since been dropped: the text does not use it, but a list of aliases counts it.
	Position int
}

// Use notes that the text refers to Columns[i], which therefore cannot be dropped.
func (r *Reference) Use(i int) {
	if r.record != nil {
		r.record[i].Used = true
	}
}

// UseKey notes that the text is valid only while a relation has its primary key.
func (s *Scope) UseKey(relation *Relation) {
	if key := relation.PrimaryKey().ID; s.recording && !slices.Contains(s.source.Keys, key) {
		s.source.Keys = append(s.source.Keys, key)
	}
}

// Resolve returns the relation that a name means. The schema may be empty.
func (s *Scope) Resolve(schema, name string) (*Reference, error) {
	if binding := s.binding(schema, name); binding != nil && s.stored {
		if relation := s.Catalog.Relation(binding.Relation); relation != nil {
			return s.reference(schema, name, relation), nil
		}
	}
	if err := s.Denied(schema); err != nil {
		return nil, err
	}
	relation, index := s.Find(schema, name)
	switch {
	case index != nil:
		return nil, sql.Errorf(sql.WrongObjectType, "cannot open relation \"%s\"", name).
			WithDetail("This operation is not supported for indexes.")
	case relation != nil:
		return s.reference(schema, name, relation), nil
	case schema != "":
		name = schema + "." + name
	}
	return nil, sql.Errorf(sql.UndefinedTable, "relation \"%s\" does not exist", name)
}

// Self returns the relation that a CHECK belongs to, as the check's text sees it.
func (s *Scope) Self(relation *Relation) *Reference { return s.reference("", "", relation) }

func (s *Scope) binding(schema, name string) *Binding {
	for i := range s.source.Bindings {
		if binding := &s.source.Bindings[i]; binding.Schema == schema && binding.Name == name {
			return binding
		}
	}
	return nil
}

func (s *Scope) reference(schema, name string, relation *Relation) *Reference {
	reference := &Reference{Relation: relation, Columns: make([]VisibleColumn, 0, len(relation.Columns))}
	binding := s.binding(schema, name)
	if s.stored && binding != nil {
		for _, column := range binding.Columns {
			reference.Columns = append(reference.Columns, VisibleColumn{column.Name, relation.Position(column.ID)})
		}
		return reference
	}
	for i := range relation.Columns {
		reference.Columns = append(reference.Columns, VisibleColumn{relation.Columns[i].Name, i})
	}
	if s.recording {
		if binding == nil {
			binding = s.record(schema, name, relation)
		}
		reference.record = binding.Columns
	}
	return reference
}

func (s *Scope) record(schema, name string, relation *Relation) *Binding {
	binding := Binding{Schema: schema, Name: name, Relation: relation.ID}
	for _, column := range relation.Columns {
		binding.Columns = append(binding.Columns, BoundColumn{ID: column.ID, Name: column.Name})
	}
	s.source.Bindings = append(s.source.Bindings, binding)
	return &binding
}

// Find looks a name up by the search path alone, as Catalog.Named does in one
// schema. It records nothing.
func (s *Scope) Find(schema, name string) (*Relation, *Index) {
	if schema != "" {
		if found := s.Catalog.SchemaNamed(schema); found != nil {
			return s.Catalog.Named(found.ID, name)
		}
		return nil, nil
	}
	for _, found := range s.Schemas(true) {
		if relation, index := s.Catalog.Named(found.ID, name); relation != nil {
			return relation, index
		}
	}
	return nil, nil
}

// IsVisible reports whether a relation or index in the schema is found by its bare name.
func (s *Scope) IsVisible(schema ID, name string) bool {
	relation, _ := s.Find("", name)
	return relation != nil && relation.Schema == schema
}

// Schemas returns the schemas of the search path that exist and may be used. With implicit, they
// include pg_catalog, which comes first unless the path places it.
func (s *Scope) Schemas(implicit bool) []*Schema {
	schemas := make([]*Schema, 0, len(s.path)+1)
	if system := s.Catalog.Schema(SystemSchema); implicit && !slices.Contains(s.path, system.Name) {
		schemas = append(schemas, system)
	}
	for _, name := range s.path {
		if schema := s.Catalog.SchemaNamed(name); schema != nil && s.mayUse(schema) && !slices.Contains(schemas, schema) {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

// Schema returns the named schema, or for an empty name the one in which new
// relations are made.
func (s *Scope) Schema(name string) (*Schema, error) {
	if name == "" {
		if schemas := s.Schemas(false); len(schemas) > 0 {
			return schemas[0], nil
		}
		return nil, sql.Errorf(sql.InvalidSchemaName, "no schema has been selected to create in")
	}
	if schema := s.Catalog.SchemaNamed(name); schema != nil {
		return schema, nil
	}
	return nil, sql.Errorf(sql.InvalidSchemaName, "schema \"%s\" does not exist", name)
}

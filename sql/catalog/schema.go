package catalog

import "slices"

// A Schema is a name space for relations and indexes.
type Schema struct {
	ID      ID      `json:"id"`
	Name    string  `json:"name"`
	Owner   ID      `json:"owner"`
	Grants  []Grant `json:"grants,omitzero"`
	Comment string  `json:"comment,omitempty"`
}

// ObjectID implements Object.
func (s *Schema) ObjectID() ID { return s.ID }

func (s *Schema) names() []qualifiedName { return []qualifiedName{{schemaSpace, s.Name}} }

// IsSystem reports whether the schema is built in, and so cannot be changed.
func (s *Schema) IsSystem() bool { return s.ID == SystemSchema || s.ID == InformationSchema }

// Schema returns the schema with this ID, or nil.
func (c *Catalog) Schema(id ID) *Schema { return byID[*Schema](c, id) }

// SchemaNamed returns the schema with this name, or nil.
func (c *Catalog) SchemaNamed(name string) *Schema { return byName[*Schema](c, schemaSpace, name) }

// Schemas returns all schemas, the built-in ones first.
func (c *Catalog) Schemas() []*Schema {
	return slices.AppendSeq(slices.Collect(all[*Schema](builtin)), all[*Schema](c))
}

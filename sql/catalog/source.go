package catalog

import "slices"

// A Source is a stored query or expression: its text, and what its names meant
// when it was written. Binding it again through Catalog.StoredScope gives it the
// same meaning, whatever has since been renamed, added or put on the search path.
//
// The bindings are also the dependencies: DROP refuses to break them.
type Source struct {
	SQL      string    `json:"sql"`
	Bindings []Binding `json:"bindings,omitempty"`
	// SelfName is the name that a policy's text knows its own relation by.
	SelfName string `json:"self_name,omitempty"`
	// Keys are the indexes of the primary keys that let it leave columns out of GROUP BY.
	Keys []ID `json:"keys,omitempty"`
	// Literals are the regclass literals, such as that in nextval('s').
	Literals []Literal `json:"literals,omitempty"`
	// Zone is the time zone in which the text's literals were read, and Now the
	// timestamptz that 'now' stood for.
	Zone string `json:"zone,omitempty"`
	Now  int64  `json:"now,omitempty"`
}

// A Literal ties the text of a regclass literal to a relation or an index.
type Literal struct {
	Text string `json:"text"`
	ID   ID     `json:"id"`
}

// A Binding ties a name, as written, to a relation. The relation that a CHECK
// belongs to is bound under the empty name.
type Binding struct {
	Schema   string `json:"schema,omitempty"`
	Name     string `json:"name"`
	Relation ID     `json:"relation"`
	// Columns are all that the relation had at the time.
	Columns []BoundColumn `json:"columns"`
}

// A BoundColumn is a column under the name that it had at the time.
type BoundColumn struct {
	ID   ColumnID `json:"id"`
	Name string   `json:"name"`
	// Used is set if the text refers to the column, by name or by a star.
	Used bool `json:"used,omitempty"`
}

// Uses reports whether s depends on a column, or with column 0 on the relation
// at all. A nil Source uses nothing.
func (s *Source) Uses(relation ID, column ColumnID) bool {
	return s != nil && slices.ContainsFunc(s.Bindings, func(b Binding) bool {
		return b.Relation == relation && (column == 0 || slices.Contains(b.UsedColumns(), column))
	})
}

// UsedColumns returns the columns that the text refers to.
func (b Binding) UsedColumns() []ColumnID {
	var used []ColumnID
	for _, column := range b.Columns {
		if column.Used {
			used = append(used, column.ID)
		}
	}
	return used
}

// UsedColumns returns the columns of its own relation that the check reads.
func (c Check) UsedColumns() []ColumnID {
	for _, binding := range c.Expr.Bindings {
		if binding.Name == "" {
			return binding.UsedColumns()
		}
	}
	return nil
}

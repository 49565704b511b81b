package catalog

import "iter"

// A Procedure is a list of statements that CALL runs with the privileges of its owner.
type Procedure struct {
	ID     ID      `json:"id"`
	Schema ID      `json:"schema"`
	Name   string  `json:"name"`
	Owner  ID      `json:"owner"`
	Grants []Grant `json:"grants,omitzero"`
	// Body has the statements. The parameters of each count from $1, and a call's
	// arguments go to those of the first, then the second, and so on.
	Body []*Source `json:"body"`
}

// ObjectID implements Object.
func (p *Procedure) ObjectID() ID { return p.ID }

func (p *Procedure) names() []qualifiedName { return []qualifiedName{procedureName(p.Schema, p.Name)} }

// procedureName keeps procedures apart from the relations of their schema, since no name holds a NUL.
func procedureName(schema ID, name string) qualifiedName { return qualifiedName{schema, "\x00" + name} }

// ACL returns who may call the procedure. At first that is only its owner, whose privileges it lends.
func (p *Procedure) ACL() ACL {
	return ACL{"procedure", p.Name, p.Owner, Execute, p.Grants}.orDefault(0)
}

// Procedure returns the procedure with this ID, or nil.
func (c *Catalog) Procedure(id ID) *Procedure { return byID[*Procedure](c, id) }

// Procedures yields the procedures, oldest first.
func (c *Catalog) Procedures() iter.Seq[*Procedure] { return all[*Procedure](c) }

// ProcedureNamed returns the procedure that has this name in a schema, or nil.
func (c *Catalog) ProcedureNamed(schema ID, name string) *Procedure {
	return byName[*Procedure](c, schema, procedureName(schema, name).name)
}

// FindProcedure is Find for procedures.
func (s *Scope) FindProcedure(schema, name string) *Procedure {
	schemas := []*Schema{s.Catalog.SchemaNamed(schema)}
	if schema == "" {
		schemas = s.Schemas(false)
	}
	for _, in := range schemas {
		if in == nil {
			continue
		}
		if found := s.Catalog.ProcedureNamed(in.ID, name); found != nil {
			return found
		}
	}
	return nil
}

// ProcedureScope resolves the names in a statement of a procedure. They mean the
// relations that they did when it was written, with the columns that those have now.
func (c *Catalog) ProcedureScope(statement *Source) *Scope {
	scope := c.StoredScope(statement)
	scope.source.Bindings = nil
	for _, binding := range statement.Bindings {
		if relation := c.Relation(binding.Relation); relation != nil {
			scope.record(binding.Schema, binding.Name, relation)
		}
	}
	return scope
}

package catalog

import "iter"

// builtin holds the definitions that every catalog has and none stores. It
// changes only while packages initialize.
var builtin = new(Catalog).
	Put(&Schema{ID: SystemSchema, Name: "pg_catalog", Owner: BootstrapRole, Comment: "system catalog schema"}).
	Put(&Schema{ID: InformationSchema, Name: "information_schema", Owner: BootstrapRole})

// RegisterSystem adds a relation of kind System, with an ID below FirstID, to
// every catalog. Call it only while packages initialize.
func RegisterSystem(relation *Relation) { builtin = builtin.Put(relation) }

// SystemRelations yields the registered relations in order of ID.
func SystemRelations() iter.Seq[*Relation] { return builtin.Relations() }

package pgcatalog

func init() {
	define(15020, "weir_imports", `name:text relation:text procedure:text topic:text imported_rows:int8 rejected_rows:int8
		lag:int8 last_error:text`, weirImports)
}

// An Import is the progress of one importer, into a relation or else a procedure.
type Import struct {
	Name, Relation, Procedure, Topic string
	// Lag is -1 if it is unknown.
	ImportedRows, RejectedRows, Lag int64
	LastError                       string
}

// An ImportWatcher is a Session of a server that may have importers.
type ImportWatcher interface{ Imports() []Import }

func weirImports(s *State, emit func(row)) {
	watcher, ok := s.Session.(ImportWatcher)
	if !ok {
		return
	}
	superuser := s.Catalog.IsSuperuser(s.user())
	for _, i := range watcher.Imports() {
		if i.LastError != "" && !superuser {
			i.LastError = hidden // It may show a broker's address, or a row.
		}
		r := row{"name": i.Name, "relation": orNull(i.Relation), "procedure": orNull(i.Procedure), "topic": i.Topic, "last_error": orNull(i.LastError)}
		if superuser || i.Procedure == "" && !s.hidesExport(i.Relation) {
			r["imported_rows"], r["rejected_rows"], r["lag"] = i.ImportedRows, i.RejectedRows, when(i.Lag >= 0, i.Lag)
		}
		emit(r)
	}
}

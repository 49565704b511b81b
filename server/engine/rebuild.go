package engine

import (
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

// GatherHistory is the long first half of REFRESH .. FROM TARGET, and takes no lock. The caller closes the rebuild.
func (s *Statement) GatherHistory(r *streams.Rebuild, relation *catalog.Relation, target string) (err error) {
	if r.View, err = s.definitions.view(relation.ID); err != nil {
		return err
	}
	r.Workspace = s.txn.workspace
	var sources []*catalog.Relation
	var routes []export.Route
	for _, source := range r.View.Query.Sources {
		switch {
		case source.Kind != catalog.Stream:
			if r.State, err = s.read(source, nil); err != nil {
				return err
			}
			r.State = s.unexpired(r.State)
		case !slices.Contains(sources, source):
			route := routeOf(source, s.Catalog())
			route.Target = target
			sources, routes = append(sources, source), append(routes, route)
		}
	}
	if err := r.Open(s.txn.db.exports, sources, routes); err != nil {
		return err
	}
	if err := s.checkRebuild(r); err != nil {
		return err
	}
	return storageError(r.CatchUp())
}

// checkRebuild looks for what the transaction, or the view's past, has against a rebuild.
func (s *Statement) checkRebuild(r *streams.Rebuild) error {
	t, view := s.txn, r.View.Relation
	for _, feeder := range s.Catalog().Upstream(view) {
		if slices.Contains(t.lockedStreams, feeder.ID) || isTable(feeder) && slices.Contains(t.written, feeder.Storage) {
			return sql.Errorf(sql.ActiveSQLTransaction, `cannot rebuild "%s" in a transaction that has written to "%s"`, view.Name, feeder.Name).
				WithHint("Those rows reach the target only at the commit, so commit first.")
		}
	}
	reopens := r.View.ExpiresByAggregate()
	if (reopens || view.History.Prolonged) && view.Target != "" && t.db.exports.HasRows(routeOf(view, s.Catalog())) {
		why := "Its TTL has been changed since."
		if reopens {
			why = "Its TTL counts from an aggregate, so their rows cannot be told from those of later groups."
		}
		return sql.Errorf(sql.ObjectNotInPrerequisiteState, `materialized view "%s" cannot be rebuilt, because groups that have migrated could migrate again`, view.Name).
			WithDetail("%s", why).WithHint("Create a view under another name, and rebuild that.")
	}
	if reopens {
		if err := r.Doubt("its TTL counts from an aggregate, so a group may have expired and started again", nil); err != nil {
			return err
		}
	}
	edited, err := s.isEdited(view.ID)
	if edited {
		return r.Doubt("UPDATE, DELETE or TRUNCATE has changed its groups", nil)
	}
	return err
}

// Outdates reports whether a view or its sources have been redefined since its history was gathered.
func (s *Statement) Outdates(r *streams.Rebuild) bool {
	return slices.ContainsFunc(append(slices.Clone(r.View.Query.Sources), r.View.Relation), func(relation *catalog.Relation) bool {
		return s.Catalog().Relation(relation.ID) != relation
	})
}

// FinishRebuild replaces the groups of a view that the statement edits. It returns how many it left out as expired.
func (s *Statement) FinishRebuild(r *streams.Rebuild) (expired int, err error) {
	id := r.View.Relation.ID
	if err := s.checkRebuild(r); err != nil {
		return 0, err
	}
	if err := r.Finish(); err != nil {
		return 0, storageError(err)
	}
	if expired, err = s.editors[id].Replace(s.stateOf(s.tables, s.own), r.Groups); err != nil {
		return 0, err
	}
	return expired, s.SetEdited(id, false)
}

func editKey(view catalog.ID) []byte {
	return storage.RecordKey(nil, storage.EditRecords, uint64(view))
}

func (s *Statement) isEdited(view catalog.ID) (bool, error) {
	_, found, err := s.writtenTables().Get(editKey(view), nil)
	return found, err
}

// SetEdited implements ddl.Txn. The record travels with the transaction's changes of tables.
func (s *Statement) SetEdited(view catalog.ID, edited bool) error {
	if was, err := s.isEdited(view); was == edited || err != nil {
		return err
	}
	if s.tableWriter(); edited {
		s.txn.changes.Set(editKey(view), []byte{1})
	} else {
		s.txn.changes.Delete(editKey(view))
	}
	return nil
}

// A notedEditor records that its view has been edited, once it changes a group.
type notedEditor struct {
	*views.Editor
	statement *Statement
	view      catalog.ID
}

func (e notedEditor) Apply(change *exec.Change) error {
	if err := e.Editor.Apply(change); err != nil || change.Old.Len == 0 {
		return err
	}
	return e.statement.SetEdited(e.view, true)
}

package session

import (
	"strings"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/server/engine/ddl"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/streams"
)

// rebuild runs REFRESH .. FROM TARGET. If a definition changes under it, it starts
// again; by then it holds its locks, so that happens at most once for each view.
func (s *Session) rebuild(p *portal, tree *ast.Refresh) error {
	if err := s.checkWritable(ddl.Tag(tree)); err != nil {
		return err
	}
	for {
		if done, err := s.tryRebuild(p, tree); done || err != nil {
			return err
		}
	}
}

func (s *Session) tryRebuild(p *portal, tree *ast.Refresh) (done bool, err error) {
	reading, err := s.access(engine.Access{Reads: true}, ddl.Tag(tree))
	if err != nil {
		return false, err
	}
	defer reading.Close()
	view, err := ddl.CheckRebuild(tree, reading.Catalog(), s.definer(p, reading))
	if err != nil {
		return false, err
	}
	r := &streams.Rebuild{Force: tree.Force, Confide: reading.Catalog().Owns(s.settings.User, view.Owner), Env: &p.env}
	defer r.Close()
	if err := reading.GatherHistory(r, view, strings.ToLower(tree.Target.Name)); err != nil {
		return false, err
	}
	editing, err := s.access(engine.Access{Writes: true, Reads: true, Edits: []catalog.ID{view.ID}}, ddl.Tag(tree))
	if err != nil {
		return false, err
	}
	defer editing.Close()
	if editing.Outdates(r) {
		return false, nil
	}
	expired, err := editing.FinishRebuild(r)
	if err != nil {
		return false, err
	}
	for _, doubt := range r.Doubts {
		s.notice("WARNING", sql.Errorf(sql.Warning, `materialized view "%s" may not be exact, because %s`, view.Name, doubt))
	}
	if expired > 0 && view.Target != "" {
		s.notice("NOTICE", sql.Errorf(sql.SuccessfulCompletion, "rebuilt groups that have expired do not migrate: %d left out", expired))
	}
	return true, nil
}

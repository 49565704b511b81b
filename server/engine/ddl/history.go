package ddl

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// noteHistory records whatever the command has changed that a later REFRESH .. FROM TARGET must know of.
func (c *command) noteHistory(before *catalog.Catalog) error {
	if c.catalog == before {
		return nil
	}
	for old := range before.Relations() {
		switch now := c.catalog.Relation(old.ID); {
		case old.Kind == catalog.Stream && now != nil:
			if old.Name != now.Name || before.Schema(old.Schema).Name != c.catalog.Schema(now.Schema).Name ||
				old != now && !old.PresentEra().Equal(now.PresentEra()) {
				c.put(withNewEra(now, old.PresentEra()))
			}
		case old.Kind != catalog.MaterializedView || len(old.Streams) == 0:
		case now == nil:
			if err := c.txn.SetEdited(old.ID, false); err != nil {
				return err
			}
		case old.Target != "" && old.TTL != nil && !now.History.Prolonged && prolongs(old, now):
			now = now.Clone()
			now.History.Prolonged = true
			c.put(now)
		}
	}
	return nil
}

func withNewEra(stream *catalog.Relation, ended catalog.Era) *catalog.Relation {
	stream = stream.Clone()
	past := append(slices.Clone(stream.History.Past), ended)
	stream.History.Era, stream.History.Past = stream.History.Era+1, past[max(0, len(past)-sql.MaxStreamEras):]
	return stream
}

// prolongs reports whether a group that has expired from a view might not have under a new definition.
func prolongs(old, now *catalog.Relation) bool {
	if now.TTL == nil || now.TTL.Micros > old.TTL.Micros {
		return true
	}
	return old.Query != now.Query && old.Columns[old.Position(old.TTL.Column)].Name != now.Columns[now.Position(now.TTL.Column)].Name
}

// CheckRebuild returns the view of a REFRESH .. FROM TARGET, if the session may
// rebuild it. Execute does not run that form, since it takes no lock for most of its time.
func CheckRebuild(s *ast.Refresh, definitions *catalog.Catalog, session *Session) (*catalog.Relation, error) {
	c := &command{session: session, catalog: definitions}
	if err := c.refresh(s); err != nil {
		return nil, err
	}
	found, _ := c.find(s.Name)
	view := found.relation
	if len(view.Streams) == 0 {
		return nil, sql.Errorf(sql.WrongObjectType, `materialized view "%s" is not a view on a stream`, view.Name).
			WithHint("It follows its tables and views, and has no history to be given.")
	}
	// FORCE may lose groups, as replacing the view would.
	if err := c.requireOwner(view.Owner, ast.MaterializedViewObject, view.Name); err != nil && s.Force {
		return nil, err
	}
	return view, c.require(definitions.Database().TargetACL(strings.ToLower(s.Target.Name)), catalog.Usage)
}

package engine

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/pgcatalog"
	"github.com/weirdb/weir/sql/types"
)

// AlertRows are rows that one commit has added to an alert. They never change.
type AlertRows struct {
	Alert *catalog.Relation
	// Encoded is a batch of all the alert's columns. It is nil in the place of more rows than a listener may be sent.
	Encoded []byte
}

// OnAlert has announce called with the rows of each durable commit, in order. It must not wait for anything.
func (db *Database) OnAlert(announce func(AlertRows)) { db.committer.announcer.Store(&announce) }

// announcements are what a commit has for those who listen to alerts.
type announcements struct {
	list  []AlertRows
	bytes map[catalog.ID]int
}

func (a *announcements) add(alert *catalog.Relation, rows *types.Batch) {
	if a.bytes == nil {
		a.bytes = map[catalog.ID]int{}
	}
	if a.bytes[alert.ID] > sql.MaxWaitingNotificationBytes {
		return
	}
	encoded := rows.Encode(nil)
	if a.bytes[alert.ID] += len(encoded); a.bytes[alert.ID] > sql.MaxWaitingNotificationBytes {
		encoded = nil
	}
	a.list = append(a.list, AlertRows{alert, encoded})
}

// announce passes on the alerts of the group that has just been published.
func (c *committer) announce() {
	announcer := c.announcer.Load()
	for i := 0; announcer != nil && i < len(c.applied); i++ {
		for _, rows := range c.applied[i].announcements.list {
			(*announcer)(rows)
		}
	}
}

// An AlertViewer is a session that can tell which rows of an alert its role may read.
type AlertViewer interface {
	// ViewAlert calls show for each of those rows. Policies read other relations through statement.
	ViewAlert(statement *Statement, alert *catalog.Relation, rows *types.Batch, show func(pgcatalog.RaisedRow)) error
}

// raisedRows lists what is raised at the statement's snapshot, as far as its session may know.
func (s *Statement) raisedRows() (list []pgcatalog.RaisedRow, err error) {
	viewer, ok := s.session.(AlertViewer)
	if !ok {
		return nil, nil
	}
	if s.listsAlerts {
		return nil, sql.Errorf(sql.InvalidObjectDefinition, "infinite recursion detected in a policy that reads weir_alerts")
	}
	s.listsAlerts = true
	defer func() { s.listsAlerts = false }()
	s.awaitViews()
	// A transaction's own changes raise nothing before its commit.
	committed, state := s.snapshot.definitions.catalog, s.stateOf(s.committed, nil)
	state.View = s.snapshot.definitions.compile
	for alert := range committed.Relations() {
		if !alert.IsAlert() || !alert.HasGroups() {
			continue
		}
		derived, err := s.snapshot.definitions.derived(alert.ID)
		if err != nil {
			return nil, err
		}
		err = derived.Raised(state, func(rows *types.Batch) error {
			return viewer.ViewAlert(s, alert, rows, func(row pgcatalog.RaisedRow) { list = append(list, row) })
		})
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

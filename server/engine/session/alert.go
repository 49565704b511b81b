package session

import (
	"fmt"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/pgcatalog"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// announce hands the rows of an alert to those who listen on its name. Each finds out for
// itself which it may read, so that no policy runs inside a commit.
func (r *Registry) announce(rows engine.AlertRows) {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	r.send(Notification{Channel: rows.Alert.Name, alert: &rows})
}

// deliverAlert notifies the client of the rows that its role may read now. No transaction is open.
func (s *Session) deliverAlert(n Notification) error {
	alert := n.alert.Alert
	rows := types.NewBatch(alert.Types()...)
	if err := rows.Decode(n.alert.Encoded); err != nil {
		return err
	}
	txn := s.registry.db.Begin(engine.TxnOptions{})
	defer txn.Rollback()
	statement, err := txn.Start(&s.ctx, engine.Access{Reads: true, Session: inspector{s}})
	if err != nil {
		return err
	}
	defer statement.Close()
	// A policy may ask for the time.
	defer func(start int64) { s.txn.start = start }(s.txn.start)
	s.statementTime = s.registry.db.Now()
	s.txn.start = s.statementTime
	return inspector{s}.ViewAlert(statement, alert, rows, func(row pgcatalog.RaisedRow) {
		s.client.Notify(Notification{Channel: n.Channel, Payload: row.JSON})
	})
}

// ViewAlert implements engine.AlertViewer.
func (s inspector) ViewAlert(statement *engine.Statement, alert *catalog.Relation, rows *types.Batch, show func(pgcatalog.RaisedRow)) error {
	if alert = statement.Catalog().Relation(alert.ID); alert == nil {
		return nil
	}
	query, err := s.planAlert(alert, statement.Catalog())
	if err != nil && sql.AsError(err).Code == sql.InsufficientPrivilege {
		return nil
	} else if err != nil {
		return err
	}
	var env expr.Env
	s.refreshEnv(&env)
	executor := exec.New(query, &env)
	defer executor.Close()
	if err := executor.Open(&s.ctx, alertStore{statement, alert.ID, rows}); err != nil {
		return err
	}
	for {
		shown, err := executor.Next()
		if shown == nil || err != nil {
			return err
		}
		for i := range shown.Len {
			show(pgcatalog.RaisedRow{Alert: alert, At: shown.Columns[0].Ints[i], JSON: shown.Columns[1].Strings[i]})
		}
	}
}

// planAlert plans a read of the times and the JSON of an alert's rows as if they were
// a table's, so that its privileges and policies apply as they do to any query.
func (s *Session) planAlert(alert *catalog.Relation, definitions *catalog.Catalog) (*plan.Plan, error) {
	trees, err := parser.Parse(fmt.Sprintf("SELECT alert.%s, pg_catalog.row_to_json(alert.*)::text FROM %s.%s AS alert",
		parser.QuoteIdent(alert.Columns[1].Name), parser.QuoteIdent(definitions.Schema(alert.Schema).Name), parser.QuoteIdent(alert.Name)))
	if err != nil {
		return nil, err
	}
	table := alert.Clone()
	table.Kind, table.Query, table.Derivation, table.Streams = catalog.Table, nil, nil, nil
	context := s.planContext(definitions, nil)
	context.Scope, context.Authorize = s.scope(definitions.Put(table)), auth.Checker(s.rights(), s.settings.User)
	return plan.Build(trees[0], &context)
}

// An alertStore is a statement in which an alert has some rows.
type alertStore struct {
	*engine.Statement
	alert catalog.ID
	rows  *types.Batch
}

func (a alertStore) Scan(scan exec.Scan) (exec.Rows, error) {
	if scan.Relation.ID != a.alert {
		return a.Statement.Scan(scan)
	}
	picked := &types.Batch{Len: a.rows.Len}
	for _, column := range scan.Columns {
		picked.Columns = append(picked.Columns, a.rows.Columns[column])
	}
	return &oneBatch{picked}, nil
}

type oneBatch struct{ rows *types.Batch }

func (o *oneBatch) Next() (next *types.Batch, _ error) {
	next, o.rows = o.rows, nil
	return next, nil
}

func (*oneBatch) Close() {}

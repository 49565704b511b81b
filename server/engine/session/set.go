package session

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/server/engine/settings"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// set changes a setting: until the transaction ends if local, and otherwise for
// the session, provided that the transaction commits.
func (s *Session) set(name, value string, local bool) error {
	name = strings.ToLower(name)
	if name == settings.Role || name == settings.SessionAuthorization {
		return s.setIdentity(name, value, local)
	}
	if name == settings.DedupKey {
		return s.setDedupKey(value, local)
	}
	changed, err := s.settings.With(name, value)
	if err != nil {
		return err
	}
	if err := s.checkChange(name, changed); err != nil {
		return err
	}
	switch t := &s.txn; {
	case local || slices.Contains(settings.TransactionModes, name):
	case t.lasting == s.settings:
		t.lasting = changed
	default:
		if t.lasting, err = t.lasting.With(name, value); err != nil {
			return err
		}
	}
	s.useSettings(changed)
	return nil
}

// checkChange applies the rules that depend on the session's state.
func (s *Session) checkChange(name string, changed *settings.Values) error {
	value, _ := changed.Get(name)
	if old, _ := s.settings.Get(name); value == old {
		return nil
	}
	var mistake string
	switch nested, queried := len(s.txn.savepoints) > 0, s.txn.queried; {
	case name == settings.Isolation && queried:
		mistake = "SET TRANSACTION ISOLATION LEVEL must be called before any query"
	case name == settings.Isolation && nested:
		mistake = "SET TRANSACTION ISOLATION LEVEL must not be called in a subtransaction"
	case name == settings.ReadOnly && !changed.ReadOnly && nested:
		mistake = "cannot set transaction read-write mode inside a read-only transaction"
	case name == settings.ReadOnly && !changed.ReadOnly && queried:
		mistake = "transaction read-write mode must be set before any query"
	case name == settings.Deferrable && (nested || queried):
		mistake = "SET TRANSACTION [NOT] DEFERRABLE must be called before any query"
	default:
		return nil
	}
	return sql.Errorf(sql.ActiveSQLTransaction, "%s", mistake)
}

// useSettings puts values in force within a transaction.
func (s *Session) useSettings(values *settings.Values) {
	old := s.settings
	s.settings = values
	t := s.txn.engine
	if t == nil {
		return
	}
	t.SetLockTimeout(values.LockTimeout)
	if values.Isolation != old.Isolation {
		t.SetIsolation(isolation(values))
	}
	if values.TransactionTimeout != old.TransactionTimeout {
		s.transactionAlarm.stop()
		s.endAfter(&s.transactionAlarm, values.TransactionTimeout, errTransactionTimeout)
	}
}

// ReportSettings tells the client the settings that it follows, if they have changed.
func (s *Session) ReportSettings() {
	if s.reported == s.settings {
		return
	}
	for _, d := range settings.Definitions() {
		if value := s.settings.Shown(d); d.Reported && (s.reported == nil || s.reported.Shown(d) != value) {
			s.client.Setting(d.Name, value)
		}
	}
	s.reported = s.settings
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.activity.application, _ = s.settings.Get("application_name")
}

func (s *Session) runSet(statement *ast.Set) error {
	if statement.Local && !s.txn.outlastsStatement() && !strings.EqualFold(statement.Name, settings.DedupKey) {
		s.warn(needsBlock("SET LOCAL"))
	}
	if len(statement.Values) == 0 {
		return s.reset(statement.Name, statement.Local)
	}
	value, err := settings.Join(statement.Name, statement.Values)
	if err != nil {
		return err
	}
	return s.set(statement.Name, value, statement.Local)
}

func (s *Session) runSetTransaction(statement *ast.SetTransaction) error {
	if statement.Session {
		return s.setModes(statement.Modes, "default_")
	}
	if !s.txn.outlastsStatement() {
		s.warn(needsBlock("SET TRANSACTION"))
	}
	return s.setModes(statement.Modes, "")
}

// setModes sets the transaction's modes, or with a prefix their defaults.
func (s *Session) setModes(modes ast.TransactionModes, prefix string) (err error) {
	if modes.Isolation != "" {
		err = s.set(prefix+settings.Isolation, modes.Isolation, false)
	}
	if err == nil && modes.ReadOnly != nil {
		err = s.set(prefix+settings.ReadOnly, settings.OnOff(*modes.ReadOnly), false)
	}
	if err == nil && modes.Deferrable != nil {
		err = s.set(prefix+settings.Deferrable, settings.OnOff(*modes.Deferrable), false)
	}
	return err
}

// reset gives a setting the value that it had at login.
func (s *Session) reset(name string, local bool) error {
	if slices.Contains(settings.TransactionModes, strings.ToLower(name)) {
		return sql.Errorf(sql.FeatureNotSupported, `parameter "%s" cannot be reset`, name)
	}
	value, _ := s.initial.Get(name)
	return s.set(name, value, local)
}

func (s *Session) resetAll() {
	s.txn.lasting = s.txn.lasting.ResetTo(s.initial)
	s.useSettings(s.settings.ResetTo(s.initial))
}

func (s *Session) showColumns(name string) ([]plan.Column, error) {
	text := types.Text.Type()
	if name == "all" {
		return []plan.Column{{Name: "name", Type: text}, {Name: "setting", Type: text}, {Name: "description", Type: text}}, nil
	}
	if d := settings.Lookup(name); d != nil {
		name = d.Name
	} else if _, found := s.settings.Get(name); !found {
		return nil, settings.Unrecognized(name)
	}
	return []plan.Column{{Name: name, Type: text}}, nil
}

// show fills rows, which has the columns that showColumns gave.
func (s *Session) show(name string, rows *types.Batch) {
	add := func(values ...string) {
		rows.Len++
		for i, value := range values {
			rows.Columns[i].AppendString(value)
		}
	}
	if name != "all" {
		value, _ := s.settings.Get(name)
		add(value)
		return
	}
	for _, d := range settings.Definitions() {
		add(d.Name, s.settings.Shown(d), d.Description)
	}
}

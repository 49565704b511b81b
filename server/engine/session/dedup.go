package session

import (
	"github.com/weirdb/weir/server/engine/settings"
	"github.com/weirdb/weir/sql"
)

// setDedupKey names the transaction, once. A key that outlived its transaction would swallow the next ones.
func (s *Session) setDedupKey(key string, local bool) error {
	const hint = "Run BEGIN, then SET LOCAL weir.dedup_key = 'a name for this batch', then its statements."
	switch present := s.dedupKey(); {
	case !local || s.txn.state == idle:
		return sql.Errorf(sql.CantChangeRuntimeParam, "%s can only be set with SET LOCAL", settings.DedupKey).WithHint(hint)
	case !s.txn.outlastsStatement():
		return needsBlock("SET LOCAL " + settings.DedupKey).WithHint(hint)
	case key == "":
		return sql.Errorf(sql.InvalidParameterValue, "%s cannot be empty", settings.DedupKey)
	case len(key) > sql.MaxDedupKeyBytes:
		return sql.Errorf(sql.ProgramLimitExceeded, "%s can have %d bytes at most", settings.DedupKey, sql.MaxDedupKeyBytes)
	case key == present:
		return nil
	case present != "":
		return sql.Errorf(sql.ActiveSQLTransaction, `this transaction already has the dedup key "%s"`, present).
			WithHint("Commit each batch before the next.")
	}
	if err := s.checkWritable("SET LOCAL " + settings.DedupKey); err != nil {
		return err
	}
	changed, err := s.settings.With(settings.DedupKey, key)
	if err != nil {
		return err
	}
	s.useSettings(changed)
	return s.txn.engine.SetDedupKey(s.settings.User, s.dedupKey())
}

func (s *Session) dedupKey() string {
	key, _ := s.settings.Get(settings.DedupKey)
	return key
}

// noteRepeat tells the client that its transaction changed nothing, and so notifies nobody.
func (s *Session) noteRepeat() {
	s.txn.pending.truncate(len(s.txn.pending.listens), 0)
	s.notice("NOTICE", sql.Errorf(sql.SuccessfulCompletion,
		`dedup key "%s" was committed before, so this transaction changed nothing`, s.dedupKey()))
}

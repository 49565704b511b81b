package engine

import (
	"context"
	"time"

	"github.com/weirdb/weir/server/engine/table"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// sweepTable removes a table's expired rows. It looks for them with no lock, and
// takes the writer lock for one batch at a time.
func (s *sweeper) sweepTable(ctx context.Context, id catalog.ID, patience time.Duration) error {
	pinned := s.db.state.pin()
	defer s.db.state.unpin(pinned)
	relation := pinned.definitions.catalog.Relation(id)
	if relation == nil {
		return nil
	}
	return s.db.eachDue(ctx, pinned.disk.Snapshot, relation, s.db.now(), func(ids []string) error {
		return s.sweepRows(ctx, relation, ids, patience)
	})
}

func (s *sweeper) sweepRows(ctx context.Context, seen *catalog.Relation, ids []string, patience time.Duration) error {
	err := s.commitExpiry(ctx, seen, ids, patience)
	if !isTooMuchAtOnce(err, len(ids)) {
		return err
	}
	if err := s.sweepRows(ctx, seen, ids[:len(ids)/2], patience); err != nil {
		return err
	}
	return s.sweepRows(ctx, seen, ids[len(ids)/2:], patience)
}

func (s *sweeper) commitExpiry(ctx context.Context, seen *catalog.Relation, ids []string, patience time.Duration) error {
	txn := s.db.Begin(TxnOptions{LockTimeout: patience})
	statement, err := txn.Start(ctx, Access{Writes: true})
	if err == nil {
		if relation := statement.Catalog().Relation(seen.ID); relation != nil && relation.Storage == seen.Storage {
			err = statement.expireRows(relation, ids)
		}
		statement.Close()
	}
	if err != nil {
		txn.Rollback()
		return err
	}
	return txn.Commit(ctx)
}

// expireRows removes those of some rows that are still there, and still expired.
func (s *Statement) expireRows(relation *catalog.Relation, ids []string) error {
	rows, err := table.Fetch(s.tables, relation, ids)
	if err != nil {
		return err
	}
	writer, err := s.expiring(relation)
	if err == nil {
		_, err = writer.removeExpired(rows, nil)
	}
	return err
}

// RemoveExpired implements ddl.Txn.
func (s *Statement) RemoveExpired(ctx context.Context, id catalog.ID) error {
	relation := s.Catalog().Relation(id)
	if relation == nil || relation.TTL == nil {
		return nil
	}
	err := s.txn.db.eachDue(ctx, s.tables, relation, s.now(), func(ids []string) error { return s.expireRows(relation, ids) })
	// The rest of the statement must not find the rows again.
	s.tables, s.writer, s.state = s.writtenTables(), nil, nil
	return err
}

// eachDue visits, a batch at a time and oldest first, the ids of the rows that the TTL's index gives as expired.
func (db *Database) eachDue(ctx context.Context, reader storage.Reader, relation *catalog.Relation, now int64, visit func(ids []string) error) error {
	latest, err := latestExpired(relation, now)
	if err != nil {
		return err
	}
	rows, err := db.tables.Scan(reader, exec.Scan{
		Relation: relation, Index: relation.ExpiryIndex(), High: exec.Bound{Value: latest, Inclusive: true}, RowIDs: true,
	})
	if err != nil {
		return err
	}
	defer rows.Close()
	for ctx.Err() == nil {
		batch, err := rows.Next()
		if batch == nil || err != nil {
			return err
		}
		if err := visit(batch.Columns[0].Strings); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// latestExpired returns a value of the TTL column that no expired row exceeds.
func latestExpired(relation *catalog.Relation, now int64) (*types.Vector, error) {
	t, limit := relation.Columns[relation.Position(relation.TTL.Column)].Type, now-relation.TTL.Micros
	if !t.Is(types.Timestamptz) {
		zone, err := types.LoadZone(relation.Zone)
		if err != nil {
			return nil, err
		}
		_, offset := types.ToTime(limit).In(zone).Zone()
		limit += int64(offset) * types.MicrosPerSecond
	}
	if t.Is(types.Date) {
		limit /= types.MicrosPerDay
	}
	return &types.Vector{Type: t, Ints: []int64{limit}}, nil
}

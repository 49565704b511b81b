package engine

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// keyLifetime is how long a commit's dedup key makes others with that key change nothing.
const keyLifetime = types.MicrosPerDay

// ErrRepeated is what Commit returns in place of success if the transaction's
// dedup key has been committed before. Nothing has changed.
var ErrRepeated = errors.New("the dedup key has been committed before")

// A dedupKey names a transaction, so that a retry of it changes nothing. The empty name is none.
type dedupKey struct {
	role catalog.ID
	name string
}

// dedup is what a transaction keeps for its key.
type dedup struct {
	key dedupKey
	// rows counts what plain INSERT and COPY have been given.
	rows int64
	// earlier is set once the key is known to be taken. From then on rows are
	// only counted, since they would collide with those of the earlier commit.
	earlier *keyedCommit
}

// A keyedCommit is what is stored under a dedup key.
type keyedCommit struct{ time, rows int64 }

// SetDedupKey names the transaction. A rollback to a savepoint undoes that.
func (t *Txn) SetDedupKey(role catalog.ID, name string) error {
	t.dedup.key = dedupKey{role, name}
	return t.noticeRepeat()
}

// noticeRepeat looks the key up ahead of the committer, which has the last word if it is not found.
func (t *Txn) noticeRepeat() (err error) {
	if t.dedup.key.name != "" && t.dedup.earlier == nil {
		t.dedup.earlier, err = t.dedup.key.find(t.db.store, t.db.now())
	}
	return storageError(err)
}

// verdict says how a transaction ends whose key an earlier commit has.
func (d *dedup) verdict(earlierRows int64) error {
	if d.rows == earlierRows {
		return ErrRepeated
	}
	return sql.Errorf(sql.UniqueViolation, `dedup key "%s" was committed before, with a different number of rows`, d.key.name).
		WithDetail("That transaction inserted %d, and this one %d.", earlierRows, d.rows).
		WithHint("Give each batch a key of its own, and retry it unchanged.")
}

func periodOf(time int64) uint32 { return uint32(max(1, time/keyLifetime)) }

func (k dedupKey) stored(period uint32) []byte {
	return storage.PeriodKey(nil, period, append(binary.BigEndian.AppendUint32(nil, uint32(k.role)), k.name...))
}

// find returns the commit that has the key, or nil.
func (k dedupKey) find(disk storage.Reader, now int64) (*keyedCommit, error) {
	// The next period has keys only if the clock has gone back.
	for period := periodOf(now) - 1; period <= periodOf(now)+1; period++ {
		value, found, err := disk.Get(k.stored(period), nil)
		switch {
		case err != nil:
			return nil, err
		case !found:
			continue
		case len(value) != 16:
			return nil, fmt.Errorf("%w: dedup key %q", storage.ErrDamaged, k.name)
		}
		commit := &keyedCommit{int64(binary.LittleEndian.Uint64(value)), int64(binary.LittleEndian.Uint64(value[8:]))}
		if now-commit.time < keyLifetime {
			return commit, nil
		}
	}
	return nil, nil
}

// checkRepeat rejects a proposal whose key is stored, or is that of an earlier one in its group.
func (c *committer) checkRepeat(p *proposal) error {
	if p.dedup.key.name == "" {
		return nil
	}
	for _, earlier := range c.applied {
		// A group that catches up with a cluster's journal may span days.
		if earlier.dedup.key == p.dedup.key && p.now-earlier.now < keyLifetime {
			return p.dedup.verdict(earlier.dedup.rows)
		}
	}
	earlier, err := p.dedup.key.find(c.db.store, p.now)
	if earlier != nil {
		return p.dedup.verdict(earlier.rows)
	}
	return err
}

// storeKey adds a proposal's key to the batch, and with the first of a period drops those that have lapsed.
func (c *committer) storeKey(p *proposal) {
	if p.dedup.key.name == "" {
		return
	}
	period := periodOf(p.now)
	if period != c.keyPeriod {
		c.keyPeriod = period
		c.batch.DropPeriods(period - 1)
	}
	value := binary.LittleEndian.AppendUint64(nil, uint64(p.now))
	c.batch.Set(p.dedup.key.stored(period), binary.LittleEndian.AppendUint64(value, uint64(p.dedup.rows)))
}

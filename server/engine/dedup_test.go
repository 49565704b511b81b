package engine

import (
	"errors"
	"testing"
	"time"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

func TestADedupKeyLastsADay(t *testing.T) {
	start := time.Date(2027, 1, 4, 23, 30, 0, 0, time.UTC)
	now := start
	db := openDatabase(t, Options{Dir: "data", FS: storagetest.New(), Clock: func() time.Time { return now }})
	defer db.Close()
	db.sweeper.stop()
	for _, step := range []struct {
		after  time.Duration
		key    string
		repeat bool
		stored int
	}{
		{0, "a", false, 1}, {time.Hour, "b", false, 2}, {0, "b", true, 2}, {24*time.Hour - time.Second, "a", true, 2},
		{24 * time.Hour, "a", false, 3}, {25 * time.Hour, "a", true, 3}, {100 * time.Hour, "c", false, 1},
	} {
		now = start.Add(step.after)
		txn := db.Begin(TxnOptions{})
		check(t, txn.SetDedupKey(1, step.key))
		if err := txn.Commit(t.Context()); errors.Is(err, ErrRepeated) != step.repeat || err != nil && !step.repeat {
			t.Errorf("%+v: got %v", step, err)
		}
		stored, keys := 0, db.store.Iterate(storage.PeriodKey(nil, 0, nil), storage.PeriodKey(nil, 1<<31, nil))
		for keys.Next() {
			stored++
		}
		if check(t, keys.Close()); stored != step.stored {
			t.Errorf("%+v: %d keys are stored", step, stored)
		}
	}
}

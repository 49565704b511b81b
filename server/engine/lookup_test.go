package engine

import (
	"fmt"
	"slices"
	"testing"

	"github.com/weirdb/weir/storage/storagetest"
)

// Each round has enough lookups to make the table resident.
func TestLookupsFollowATableThatIsResident(t *testing.T) {
	db := openDatabase(t, Options{Dir: "data", FS: storagetest.New()})
	commit(t, db, "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT i, i FROM generate_series(1, 700) i")
	expect := func(txn *Txn, id, added int) {
		t.Helper()
		want := []string{fmt.Sprint(id + added)}
		if id < 1 || id > 700 {
			want = nil
		}
		if got := run(t, txn, fmt.Sprintf("SELECT n FROM t WHERE id = %d", id)); !slices.Equal(got, want) {
			t.Fatalf("row %d is %q, want %q", id, got, want)
		}
	}
	old := db.Begin(TxnOptions{Isolation: RepeatableRead})
	expect(old, 1, 0)
	for round := range 3 {
		reader := db.Begin(TxnOptions{})
		for i := range 3000 {
			expect(reader, i%702, round)
		}
		expect(old, 5, 0)
		run(t, reader, "UPDATE t SET n = n + 1")
		expect(reader, 5, round+1)
		check(t, reader.Commit(t.Context()))
	}
	old.Rollback()
	check(t, db.Close())
}

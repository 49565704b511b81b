package engine

import (
	"bytes"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
	"github.com/weirdb/weir/storage/storagetest"
)

func TestCopyOntoFullDisk(t *testing.T) {
	files := storagetest.New()
	db := openDatabase(t, Options{Dir: "data", FS: files})
	defer db.Close()
	commit(t, db, "create stream s export to target out (n bigint)")
	files.Mem.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: 1 << 20, TotalBytes: 1 << 40})

	txn := db.Begin(TxnOptions{})
	defer txn.Rollback()
	env := &expr.Env{Format: types.DefaultFormat()}
	planning := &plan.Context{Scope: txn.Catalog().Scope([]string{"public"}), Format: &env.Format}
	stream, err := planning.Scope.Resolve("", "s")
	check(t, err)
	target, err := plan.BindCopy(stream.Relation, nil, planning)
	check(t, err)
	statement, err := txn.Start(t.Context(), Access{Streams: []catalog.ID{stream.Relation.ID}})
	check(t, err)
	defer statement.Close()
	load, err := statement.CopyFrom(target, copyformat.Defaults(copyformat.Text), env)
	check(t, err)
	defer load.Abort()
	if err = load.Write(bytes.Repeat([]byte("1\n"), 500_000)); err == nil {
		_, err = load.Finish()
	}
	if err == nil || sql.AsError(err).Code != sql.DiskFull {
		t.Errorf("got %v, want SQLSTATE %s", err, sql.DiskFull)
	}
}

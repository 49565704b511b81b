package engine

import (
	"cmp"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/server/engine/table"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/views/live"
)

// Options says where and how to open a database. Only Dir is required.
type Options struct {
	Dir string
	FS  storage.FS
	// Memory is the budget in bytes, which is divided into shares.
	Memory     int64
	Deployment *deploy.Deployment
	Logger     *slog.Logger
	Metrics    prometheus.Registerer
	// Clock gives now(), and is what groups expire by. It defaults to time.Now.
	Clock func() time.Time
	// Cluster is nil unless the database is a node of one. Close closes it.
	Cluster Cluster
}

// A Database is an open data folder. It is safe for concurrent use.
type Database struct {
	store     *storage.Store
	budget    *spill.Budget
	tables    *table.Store
	sequences *table.Sequences
	exports   *export.Manager
	logger    *slog.Logger
	clock     func() time.Time

	// replica is nil outside a cluster.
	replica *replica

	locks        lockManager
	state        state
	committer    committer
	checkpointer checkpointer
	sweeper      sweeper
	live         *live.Hub
	txns         sync.Pool

	commitSeconds prometheus.Histogram
}

// Open opens a data folder, creating it if need be, and recovers what was committed there.
func Open(options Options) (*Database, error) {
	memory := divide(cmp.Or(options.Memory, defaultMemory))
	db := &Database{logger: cmp.Or(options.Logger, slog.Default()), tables: table.NewStore(memory.tables), commitSeconds: newCommitHistogram()}
	db.checkpointer.cacheBudget = memory.groups
	db.budget = spill.NewBudget(memory.work, db.newSpillFile)
	if db.clock = options.Clock; db.clock == nil {
		db.clock = time.Now
	}
	var err error
	db.store, err = storage.Open(storage.Options{Dir: options.Dir, FS: options.FS, CacheBytes: memory.blocks, Logger: db.logger})
	if err != nil {
		return nil, err
	}
	if err := db.start(options); err != nil {
		return nil, errors.Join(err, db.store.Close())
	}
	return db, nil
}

func (db *Database) start(options Options) (err error) {
	if err := db.recoverState(); err != nil {
		return err
	}
	db.committer.start(db)
	if err := db.join(options.Cluster); err != nil {
		return err
	}
	if db.sequences, err = table.OpenSequences(db.store, db.Catalog()); err != nil {
		return err
	}
	if db.exports, err = export.Open(db.store, options.Deployment, db.logger); err != nil {
		return err
	}
	if db.replica != nil {
		db.exports.Join(deliverers{db})
	}
	db.declareRoutes(db.Catalog())
	db.state.replaceDisk(db.store.Snapshot())
	db.live = live.NewHub(db.between, db.now, live.DefaultLimits.Within(cmp.Or(options.Memory, defaultMemory)))
	db.checkpointer.start(db)
	db.sweeper.start(db)
	if options.Metrics != nil {
		options.Metrics.MustRegister(db.commitSeconds, collector{db}, subscriptionCollector{db}, db.exports)
	}
	return nil
}

// Close writes a last checkpoint, finishes the export files and releases the
// folder. Every transaction must have ended.
func (db *Database) Close() error {
	db.sweeper.stop()
	db.live.Wait()
	// The last cursors go through the journal, and no commit may follow the last checkpoint.
	err := db.exports.Close()
	if db.replica != nil {
		db.replica.Close()
	}
	err = errors.Join(err, db.checkpointer.stop())
	if db.sequences.Close(); errors.Is(err, export.ErrStuck) {
		return err
	}
	db.state.disk.release()
	return errors.Join(err, db.store.Close())
}

// now returns the time as a timestamptz.
func (db *Database) now() int64 { return types.FromTime(db.clock()) }

// Now returns the time by the database's clock, as a timestamptz.
func (db *Database) Now() int64 { return db.now() }

// IsNew reports whether nothing has ever been committed, but for what the nodes of a cluster agree among themselves.
func (db *Database) IsNew() bool {
	return db.state.commit.Load() == 0 || db.replica != nil && db.Catalog().IsNew()
}

// Catalog returns the committed definitions.
func (db *Database) Catalog() *catalog.Catalog { return db.state.definitions.Load().catalog }

// fatal stops the process with no reply to anyone: memory no longer matches
// the journal, and only recovery can mend that.
func (db *Database) fatal(cause any) {
	db.logger.Error("stopping: a commit could not be completed", "error", cause)
	// A session recovers from its own goroutine's panics, but nobody does from this one.
	go panic(cause)
	select {}
}

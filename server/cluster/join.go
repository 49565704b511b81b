package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/storage"
)

// foundingTime is how long the first snapshot may go without progress.
const foundingTime = time.Minute

// A folder is what a data folder holds before its database is opened.
type folder struct {
	engine.Membership
	// used is set if anything has been defined in it.
	used bool
}

// withStore opens a data folder, and creates it if need be.
func withStore(options storage.Options, use func(*storage.Store) error) error {
	store, err := storage.Open(options)
	if err != nil {
		return err
	}
	return errors.Join(use(store), store.Close())
}

// Leave makes a node's data folder a database of its own, which may found another cluster.
func Leave(options storage.Options) error {
	return withStore(options, func(store *storage.Store) error {
		engine.WriteMembership(store, engine.Membership{})
		return nil
	})
}

// join brings a data folder to a place from which the journal goes on. It founds the cluster if there is none.
func (n *Node) join(ctx context.Context, options storage.Options) error {
	var f folder
	list, err := n.topics.snapshots(ctx)
	if err == nil && !storage.IsHalfReplaced(options) {
		err = withStore(options, func(store *storage.Store) (err error) {
			if f.Membership, err = engine.ReadMembership(store); err != nil {
				return err
			}
			if f.used, err = engine.IsUsed(store); err != nil || len(list) > 0 {
				return err
			}
			if err := n.found(ctx, store, &f); err != nil {
				return err
			}
			list, err = n.topics.snapshots(ctx)
			return err
		})
	}
	if err != nil {
		return err
	} else if len(list) == 0 {
		return fmt.Errorf("topic %s has no snapshot", n.topics.manifests.topic)
	}
	n.latest = list[len(list)-1]
	start, end, err := n.topics.bounds(ctx, n.topics.journal)
	switch member := f.Cluster == n.latest.Cluster; {
	case err != nil:
		return err
	case !member && f.used:
		return fmt.Errorf("the data folder holds a database that is not that of the cluster in topic %s; "+
			"join with an empty folder, or found another cluster with another topic", n.config.Topic)
	case member && f.Next > end:
		return errDiverged(n.config.Topic)
	case member && f.Resume >= start:
		return nil
	}
	return n.restore(ctx, options, start, end)
}

// restore replaces the folder by the latest snapshot, given the bounds of the journal.
func (n *Node) restore(ctx context.Context, options storage.Options, start, end int64) error {
	if at := n.latest.Place; at.Resume < start || at.Next > end {
		return fmt.Errorf("%w: topic %s has the offsets from %d up to %d, and the latest snapshot is at %d", ErrOutdated, n.config.Topic, start, end, at.Resume)
	}
	n.logger.Info("starting from the cluster's latest snapshot", "offset", n.latest.Place.Next, "bytes", n.latest.Bytes)
	return n.topics.download(ctx, n.latest, func(backup io.Reader) error { return storage.Replace(options, backup) })
}

// found offers a folder as the first snapshot of a cluster.
func (n *Node) found(ctx context.Context, store *storage.Store, f *folder) error {
	// A member that has applied nothing was stopped while it did this.
	if f.Now != 0 {
		return fmt.Errorf("the data folder belongs to a cluster, but topic %s has no snapshot: is the topic's name right? "+
			"If the cluster's topics are lost, start once with --leave-cluster, and then found it again", n.topics.manifests.topic)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := time.AfterFunc(foundingTime, func() { cancel(errors.New("no broker takes the first snapshot")) })
	defer patience.Stop()

	// The journal starts with a record, so that every place has one to be known by.
	s := n.topics.newSender(ctx, n.topics.journal, n.newID())
	first := key{kind: heartbeat, id: s.next.id}
	if err := s.finish(first.kind); err != nil {
		return err
	}
	f.Membership = engine.Membership{Cluster: rand.Text(), Place: engine.Place{Next: s.last + 1, Resume: s.last, Key: first.encode()}}
	engine.WriteMembership(store, f.Membership)
	backup := store.NewBackup()
	defer backup.Close()
	n.logger.Info("founding the cluster", "topic", n.config.Topic)
	return n.topics.upload(ctx, n.newID(), f.Membership, func(out io.Writer) error { return backup.Write(watchedWriter{out, patience}) })
}

// A watchedWriter puts off a timer for as long as it is written to.
type watchedWriter struct {
	io.Writer
	patience *time.Timer
}

func (w watchedWriter) Write(data []byte) (int, error) {
	w.patience.Reset(foundingTime)
	return w.Writer.Write(data)
}

package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/server/engine"
)

// snapshotRetry is the pause after a snapshot that has failed.
const snapshotRetry = 10 * time.Second

// A manifest says that a snapshot is complete. The snapshot is a backup, sent as one message.
type manifest struct {
	Cluster string    `json:"cluster"`
	Message messageID `json:"message"`
	// First and Last are the offsets of its records.
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	Bytes int64 `json:"bytes"`
	// Place is one that the snapshot has reached, if not passed.
	Place engine.Place `json:"place"`

	// offset is that of the manifest itself.
	offset int64
}

// snapshots returns the cluster's snapshots, the newest last. Of nodes that
// set out to found a cluster at the same time, the first with a manifest has done so.
func (t *topics) snapshots(ctx context.Context) (list []manifest, err error) {
	start, end, err := t.bounds(ctx, t.manifests)
	if err != nil {
		return nil, err
	}
	err = t.each(ctx, t.manifests, start, end, func(record *kgo.Record) error {
		m := manifest{offset: record.Offset}
		if json.Unmarshal(record.Value, &m) == nil && m.Cluster != "" && (len(list) == 0 || m.Cluster == list[0].Cluster) {
			list = append(list, m)
		}
		return nil
	})
	slices.SortStableFunc(list, func(a, b manifest) int { return cmp.Compare(a.Place.Next, b.Place.Next) })
	return list, err
}

// upload sends the backup that write makes, of a folder that has reached at least some place.
func (t *topics) upload(ctx context.Context, id messageID, of engine.Membership, write func(io.Writer) error) error {
	s := t.newSender(ctx, t.contents, id)
	if err := write(s); err != nil {
		return err
	}
	if err := s.finish(lastPart); err != nil {
		return err
	}
	announcer := t.newSender(ctx, t.manifests, id)
	announcer.part, _ = json.Marshal(manifest{Cluster: of.Cluster, Message: id, First: s.first, Last: s.last, Bytes: s.bytes, Place: of.Place}) // It holds nothing that JSON cannot.
	return announcer.finish(lastPart)
}

// download gives a snapshot to read. The backup's own checksum covers all of it.
func (t *topics) download(ctx context.Context, m manifest, read func(io.Reader) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	source, sink := io.Pipe()
	defer source.Close()
	go func() {
		sink.CloseWithError(t.each(ctx, t.contents, m.First, m.Last+1, func(record *kgo.Record) (err error) {
			if keyOf(record).id == m.Message {
				_, err = sink.Write(record.Value)
			}
			return err
		}))
	}()
	return read(source)
}

// keepSnapshots writes a snapshot whenever the journal has grown enough, if that is this node's duty.
func (n *Node) keepSnapshots(ctx context.Context, latest manifest) {
	// A snapshot costs no more than the journal that it replaces.
	isDue := func() bool {
		return n.journalBytes.Load()-latest.Place.Bytes >= max(n.config.SnapshotEvery, latest.Bytes)
	}
	for sleep(ctx, n.config.FailoverAfter/beatsPerFailover, nil) {
		term, up := n.Term(engine.UpkeepDuty), n.writable()
		if term == 0 || up.Err() != nil || !isDue() {
			continue
		}
		// Another node may have written one meanwhile.
		err := n.findLatest(up, &latest)
		if err == nil && isDue() {
			err = n.snapshot(up, term)
		}
		if err != nil && !errors.Is(err, engine.ErrMoved) && ctx.Err() == nil {
			n.logger.Warn("cannot write a snapshot, so the journal is not trimmed", "error", err)
			sleep(ctx, snapshotRetry, nil)
		}
	}
}

func (n *Node) findLatest(ctx context.Context, latest *manifest) error {
	list, err := n.topics.snapshots(ctx)
	if err == nil && len(list) > 0 {
		*latest = list[len(list)-1]
	}
	return err
}

func (n *Node) snapshot(ctx context.Context, term int64) error {
	// This brings the stored place of every node up to date, even if there have been only heartbeats.
	if err := n.move(ctx, engine.UpkeepDuty, term, term); err != nil {
		return err
	}
	reached := n.db.Membership()
	if err := n.topics.upload(ctx, n.newID(), reached, n.db.Backup); err != nil {
		return err
	}
	n.snapshotCount.Add(1)
	n.logger.Info("wrote a snapshot", "offset", reached.Next)
	return n.topics.trimBehindSnapshots(ctx)
}

// trimBehindSnapshots keeps the last two snapshots and the journal after them, so that a node which lags,
// or is reading the older one, is not cut off at once.
func (t *topics) trimBehindSnapshots(ctx context.Context) error {
	list, err := t.snapshots(ctx)
	if err != nil || len(list) < 2 {
		return err
	}
	older, newer := list[len(list)-2], list[len(list)-1]
	return errors.Join(
		t.trim(ctx, t.manifests, min(older.offset, newer.offset)),
		t.trim(ctx, t.contents, min(older.First, newer.First)),
		t.trim(ctx, t.journal, older.Place.Resume),
	)
}

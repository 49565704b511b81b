package importer

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/weirdb/weir/server/engine"
)

// A loss says which messages the topic no longer has.
type loss string

func (l loss) Error() string {
	return string(l) + `; to go on without them, set "lost_offsets: skip" and reload`
}

// tolerate lets a loss pass, with a warning, if the importer is told to.
func (r *run) tolerate(lost loss) error {
	if !r.config.SkipLost {
		return lost
	}
	r.logger.Warn("skipping lost offsets", "loss", string(lost))
	return nil
}

// topicName names the position that has the identity of the topic.
func (r *run) topicName() string { return "import/" + r.name + "/" + r.config.Topic }

// offsetName names the position that has a partition's next offset.
func (r *run) offsetName(partition int32) string {
	return fmt.Sprintf("%s/%x/%d", r.topicName(), r.topicID, partition)
}

// adoptTopic stores where the partitions start, if the importer has not seen the topic before.
// A partition that is added later has no position, and starts at 0.
func (r *run) adoptTopic(ctx context.Context) error {
	identity := int64((binary.BigEndian.Uint64(r.topicID[:8]) ^ binary.BigEndian.Uint64(r.topicID[8:])) >> 1)
	known, seen, err := r.manager.db.Position(r.topicName())
	if err != nil || known == identity {
		return err
	}
	if seen {
		if err := r.tolerate(loss(fmt.Sprintf("the topic %q has been made again, and may have had messages that were not imported", r.config.Topic))); err != nil {
			return err
		}
	}
	starts, err := r.firstOffsets(ctx, !seen)
	if err != nil {
		return err
	}
	moves := []move{{r.topicName(), known, identity}}
	for partition, start := range starts {
		// A topic that the importer has left and come back to goes on where it was.
		if _, found, err := r.manager.db.Position(r.offsetName(partition)); err != nil {
			return err
		} else if !found {
			moves = append(moves, move{r.offsetName(partition), engine.NoPosition, start})
		}
	}
	return r.commitMoves(ctx, moves...)
}

// firstOffsets returns the start of each partition, or for a new importer where its settings say.
func (r *run) firstOffsets(ctx context.Context, isNew bool) (map[int32]int64, error) {
	list := r.admin.ListStartOffsets
	if isNew && r.config.StartAtEnd {
		list = r.admin.ListCommittedOffsets
	}
	listed, err := list(ctx, r.config.Topic)
	if err = cmp.Or(err, listed.Error()); err != nil {
		return nil, err
	}
	var committed kadm.OffsetResponses
	if isNew && r.config.Group != "" {
		committed, err = r.admin.FetchOffsets(ctx, r.config.Group)
		if err = cmp.Or(err, committed.Error()); err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
			return nil, fmt.Errorf("cannot read the consumer group %q: %w", r.config.Group, err)
		}
	}
	starts := map[int32]int64{}
	for partition, first := range listed[r.config.Topic] {
		starts[partition] = first.Offset
		if at, found := committed.Lookup(r.config.Topic, partition); found && at.At >= 0 {
			starts[partition] = at.At
		}
	}
	return starts, nil
}

// recoverFrom deals with a partition that does not have its stored offset. It always ends the run.
func (r *run) recoverFrom(ctx context.Context, partition int32) error {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	starts, startErr := r.admin.ListStartOffsets(ctx, r.config.Topic)
	ends, endErr := r.admin.ListEndOffsets(ctx, r.config.Topic)
	start, end := starts[r.config.Topic][partition], ends[r.config.Topic][partition]
	if err := cmp.Or(startErr, endErr, starts.Error(), ends.Error()); err != nil {
		return err
	}
	// Another node may have imported what is gone, while this one stood still.
	if err := r.manager.db.Sync(ctx); err != nil {
		return err
	}
	if at, _, err := r.manager.db.Position(r.offsetName(partition)); err != nil || at != r.stored[partition] {
		return cmp.Or(err, errChanged)
	}
	next, to := max(0, r.stored[partition]), start.Offset
	lost := fmt.Sprintf("offsets %d to %d were deleted before they were imported", next, to-1)
	if next >= start.Offset {
		if to = end.Offset; next <= to {
			return errChanged
		}
		lost = fmt.Sprintf("it ends at offset %d, but %d were imported, so Kafka has lost messages", to, next)
	}
	if err := r.tolerate(loss(fmt.Sprintf("partition %d of the topic %q: %s", partition, r.config.Topic, lost))); err != nil {
		return err
	}
	return cmp.Or(r.commitMoves(ctx, move{r.offsetName(partition), r.stored[partition], to}), errChanged)
}

type move struct {
	name     string
	from, to int64
}

func (r *run) commitMoves(ctx context.Context, moves ...move) error {
	txn := r.manager.db.Begin(engine.TxnOptions{})
	for _, m := range moves {
		txn.Move(m.name, m.from, m.to)
	}
	return txn.Commit(ctx)
}

// publish tells the importer's consumer group how far it is, for Kafka's own tools. Nothing depends on it.
func (r *run) publish(ctx context.Context, published map[int32]int64) {
	if r.config.Group == "" {
		return
	}
	var offsets kadm.Offsets
	r.mu.Lock()
	for partition, at := range r.progress {
		if at.next != published[partition] {
			offsets.AddOffset(r.config.Topic, partition, at.next, -1)
			published[partition] = at.next
		}
	}
	r.mu.Unlock()
	if len(offsets) == 0 {
		return
	}
	err := r.admin.CommitAllOffsets(ctx, r.config.Group, offsets)
	if err != nil && !r.unpublished && ctx.Err() == nil {
		r.logger.Warn("cannot tell the consumer group how far the importer is", "group", r.config.Group, "error", err)
	}
	if r.unpublished = err != nil; r.unpublished {
		clear(published)
	}
}

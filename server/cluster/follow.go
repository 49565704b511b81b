package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
)

// A follower reads the journal, and has the engine apply it.
type follower struct {
	*Node
	assembler
	// stored is the place of the last proposal that the data folder held at the start.
	stored engine.Place
	// entries are complete and wait to be applied. messages and ids are theirs.
	entries  []engine.Entry
	messages []*message
	ids      []messageID
}

// follow returns when the context ends, or with the reason why the node cannot go on.
func (n *Node) follow(ctx context.Context) error {
	f := &follower{Node: n, assembler: assembler{n.db.NewScratch, map[messageID]*message{}}, stored: n.db.Membership().Place}
	defer f.close()
	defer f.forget()
	journal, err := n.topics.read(n.topics.journal, f.stored.Resume)
	if err != nil {
		return err
	}
	defer journal.client.Close()
	n.journalBytes.Store(f.stored.Bytes)
	for {
		records, err := journal.poll(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, ErrOutdated):
			return err
		case err != nil:
			// Kafka's client tries again by itself. Until that works, nobody is left waiting for this node.
			n.setStall(err)
			continue
		}
		n.setStall(nil)
		for _, record := range records {
			if err := f.take(ctx, record); err != nil {
				return err
			}
		}
		if err := f.apply(ctx); err != nil {
			return err
		}
		n.advance(journal.next)
	}
}

func errDiverged(topic string) error {
	return fmt.Errorf("topic %s lacks commits that this node has applied: Kafka has lost them, or the topic was made anew. "+
		"Empty the data folder to follow the topic as it is, or start once with --leave-cluster to keep the data", topic)
}

func (f *follower) take(ctx context.Context, record *kgo.Record) error {
	if record.Offset == f.stored.Next-1 && !bytes.Equal(record.Key, f.stored.Key) {
		return errDiverged(record.Topic)
	}
	k := keyOf(record)
	var complete *message
	if err := f.withRoom(ctx, func() (err error) { complete, err = f.add(record, k); return err }); err != nil {
		return err
	}
	if record.Offset < f.stored.Next {
		if complete != nil {
			complete.close()
		}
		return nil
	}
	total := f.journalBytes.Add(int64(len(record.Key) + len(record.Value)))
	switch {
	case k.kind == heartbeat:
		f.duties.hear(record.Value)
	case complete != nil:
		_, awaited := f.awaited.Load(k.id)
		place := engine.Place{Next: record.Offset + 1, Resume: f.oldest(record.Offset), Key: k.encode(), Bytes: total}
		f.entries = append(f.entries, engine.Entry{Open: complete.source, Size: complete.size, Place: place, Awaited: awaited})
		f.messages, f.ids = append(f.messages, complete), append(f.ids, k.id)
	case k.kind == lastPart:
		f.tell(k.id, errDropped)
	}
	return nil
}

func (f *follower) apply(ctx context.Context) error {
	defer f.forget()
	for done := 0; done < len(f.entries); {
		var count int
		started := time.Now()
		if err := f.withRoom(ctx, func() (err error) { count, err = f.db.Apply(f.entries[done:]); return err }); err != nil {
			return err
		}
		f.applyTime.Add(int64(time.Since(started)))
		f.proposals.Add(int64(count))
		for end := done + count; done < end; done++ {
			f.tell(f.ids[done], f.entries[done].Verdict)
		}
	}
	return nil
}

func (f *follower) forget() {
	for _, m := range f.messages {
		m.close()
	}
	clear(f.entries)
	clear(f.messages)
	f.entries, f.messages, f.ids = f.entries[:0], f.messages[:0], f.ids[:0]
}

// tell gives a verdict to the transaction that waits for it on this node, if one does.
func (f *follower) tell(id messageID, verdict error) {
	if waiter, ok := f.awaited.LoadAndDelete(id); ok {
		waiter.(chan error) <- verdict
	}
}

// withRoom repeats a step for as long as the disk is too full for it, since no proposal may be left out.
func (f *follower) withRoom(ctx context.Context, step func() error) error {
	err := step()
	if err == nil {
		return nil
	}
	defer f.setStall(nil)
	for err != nil && sql.AsError(err).Code == sql.DiskFull {
		if f.setStall(sql.AsError(err)); !sleep(ctx, probeEvery, nil) {
			return context.Cause(ctx)
		}
		err = step()
	}
	return err
}

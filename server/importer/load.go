package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/server/engine/session"
	"github.com/weirdb/weir/sql"
)

const (
	// exclusiveMessages bounds a transaction that keeps other writers of tables waiting.
	exclusiveMessages = 8192
	// warnPause is the least time between two lines of the log about bad messages.
	warnPause = 10 * time.Second
)

// A loader commits messages. It keeps two rules:
//
//  1. An offset passes a message only in the transaction that has its row, or once the dead-letter topic has it.
//  2. No transaction is open while it waits for the brokers.
type loader struct {
	*run
	// session is nil after a failure, and release frees it from its context.
	session *session.Session
	release func() bool
	// shared says whether the last transaction left other writers free.
	shared  bool
	decoder decoder
	warned  time.Time
}

func (l *loader) take(ctx context.Context, d *delivery) error {
	ends := map[int32]int64{}
	for partition, reached := range d.reached {
		l.advance(partition, progress{end: reached.end})
		if reached.next > max(0, l.stored[partition]) {
			ends[partition] = reached.next
		}
	}
	if len(ends) > 0 {
		if err := l.load(ctx, d.messages, ends, false); err != nil {
			return err
		}
	}
	if len(d.lost) > 0 {
		return l.recoverFrom(ctx, d.lost[0])
	}
	return nil
}

// load commits the good ones of some messages, and moves the offsets to ends. It first takes
// them all at once. After a fault it is careful, which finds each message that an insert refuses.
// A fault that only the commit meets is narrowed down by committing halves.
func (l *loader) load(ctx context.Context, messages []*kgo.Record, ends map[int32]int64, careful bool) error {
	if !l.shared && len(messages) > exclusiveMessages {
		return l.loadHalves(ctx, messages, ends, careful)
	}
	for {
		var rejects []reject
		err := l.persist(ctx, func() (err error) {
			rejects, err = l.attempt(ctx, messages, ends, careful)
			return err
		})
		switch {
		case err == nil && len(rejects) == 0, err != nil && (!isFault(err) || len(messages) == 0):
			return err
		case err == nil:
		case len(messages) == 1:
			rejects = []reject{{messages[0], sql.AsError(err)}}
		case careful:
			return l.loadHalves(ctx, messages, ends, false)
		default:
			careful = true
			continue
		}
		if messages, err = l.setAside(ctx, messages, rejects); err != nil {
			return err
		}
		careful = false
	}
}

func (l *loader) loadHalves(ctx context.Context, messages []*kgo.Record, ends map[int32]int64, careful bool) error {
	half, reached := len(messages)/2, map[int32]int64{}
	for i, message := range messages[:half] {
		if i == half-1 || messages[i+1].Partition != message.Partition {
			reached[message.Partition] = message.Offset + 1
		}
	}
	if err := l.load(ctx, messages[:half], reached, careful); err != nil {
		return err
	}
	return l.load(ctx, messages[half:], ends, careful)
}

// setAside sends rejects to the dead-letter topic, and returns the other messages.
func (l *loader) setAside(ctx context.Context, messages []*kgo.Record, rejects []reject) ([]*kgo.Record, error) {
	if err := l.persist(ctx, func() error { return l.sendDead(ctx, rejects) }); err != nil {
		return nil, err
	}
	l.count(0, len(rejects))
	if first := rejects[0]; time.Since(l.warned) > warnPause {
		l.warned = time.Now()
		l.logger.Warn("bad messages went to the dead-letter topic", "topic", l.config.DeadLetters, "count", len(rejects),
			"partition", first.message.Partition, "offset", first.message.Offset, "sqlstate", first.reason.Code)
	}
	bad := make(map[*kgo.Record]bool, len(rejects))
	for _, r := range rejects {
		bad[r.message] = true
	}
	return slices.DeleteFunc(slices.Clone(messages), func(message *kgo.Record) bool { return bad[message] }), nil
}

// persist repeats a step while its failure is not of the messages' making. That is
// safe after a commit of unknown outcome too: if it was made, the offsets have moved.
func (l *loader) persist(ctx context.Context, step func() error) error {
	for retry := newRetry(); ; {
		err := step()
		if err == nil || isFault(err) || errors.Is(err, engine.ErrMoved) || ctx.Err() != nil {
			return err
		}
		// A conflict with another node's commit is no outage.
		if sql.AsError(err).Code != sql.SerializationFailure {
			l.report(err)
		}
		if l.closeSession(); !pause(ctx, retry.NextBackOff()) {
			return ctx.Err()
		}
	}
}

// isFault reports whether an error is about the values of rows, and not about the state of the server.
func isFault(err error) bool {
	failure, ok := errors.AsType[*sql.Error](err)
	if !ok || failure.Code == sql.SequenceGeneratorLimitExceeded {
		return false
	}
	switch failure.Code[:2] {
	case "21", "22", "23", "54":
		return true
	case "0A", "42":
		return failure.View != nil
	}
	return false
}

// attempt makes one transaction. If it finds bad messages, it commits nothing and returns them.
func (l *loader) attempt(ctx context.Context, messages []*kgo.Record, ends map[int32]int64, careful bool) (rejects []reject, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	load, err := l.begin(ctx)
	if err != nil {
		// Whatever its code, this is no fault of a message.
		return nil, errors.New(err.Error())
	}
	defer load.Close()
	l.shared = load.Shared
	l.decoder.prepare(&l.config, load.Columns, load.Format())
	t := &transaction{load: load, careful: careful}
	if err := t.addAll(&l.decoder, messages); err != nil || len(t.rejects) > 0 || len(ends) == 0 {
		return t.rejects, err
	}
	for partition, end := range ends {
		load.Move(l.offsetName(partition), l.stored[partition], end)
	}
	if err := load.Commit(); err != nil {
		return nil, err
	}
	l.count(len(messages), 0)
	for partition, end := range ends {
		l.stored[partition] = end
		l.advance(partition, progress{next: end})
	}
	return nil, nil
}

func (l *loader) begin(ctx context.Context) (*session.Load, error) {
	if l.session == nil {
		if err := l.openSession(ctx); err != nil {
			return nil, err
		}
	}
	text := "-- import from the topic " + l.config.Topic
	if l.config.Call != nil {
		return l.session.LoadCalls(text, l.config.Call)
	}
	return l.session.LoadInto(text, l.config.Into, l.config.Columns)
}

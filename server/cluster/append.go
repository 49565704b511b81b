package cluster

import (
	"context"
	"errors"
	"io"

	"github.com/weirdb/weir/sql"
)

var errDropped = sql.Errorf(sql.ConnectionFailure, "the cluster has dropped this transaction, because its parts did not reach Kafka in time").
	WithHint("Nothing has been committed. Run it again.")

// Append implements engine.Cluster.
func (n *Node) Append(ctx context.Context, write func(io.Writer) error) error {
	up := n.writable()
	if up.Err() != nil {
		return unreachable(context.Cause(up))
	}
	s := n.topics.newSender(up, n.topics.journal, n.newID())
	err := write(cancelableWriter{ctx, s})
	if err == nil {
		// Until the last part is sent, the outcome of a failure is known.
		err = s.await(0)
	}
	if err != nil {
		s.abandon()
		if _, inKafka := errors.AsType[sendFailure](err); inKafka {
			return unreachable(err)
		}
		return err
	}

	verdict := make(chan error, 1)
	n.awaited.Store(s.next.id, verdict)
	defer n.awaited.Delete(s.next.id)
	s.send(lastPart)
	for err == nil {
		select {
		case err := <-verdict:
			return err
		case a := <-s.acks:
			err = a.err
		case <-up.Done():
			err = context.Cause(up)
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	if len(verdict) > 0 {
		return <-verdict
	}
	return sql.Errorf(sql.TransactionResolutionUnknown, "it is not known whether the transaction has committed: %s", sql.AsError(err).Message).
		WithDetail("It was sent to Kafka. If it has reached the journal, every node applies it.").
		WithHint("A transaction that sets weir.dedup_key can be retried safely.")
}

type cancelableWriter struct {
	ctx context.Context
	io.Writer
}

func (w cancelableWriter) Write(data []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	return w.Writer.Write(data)
}

// unreachable is the error of a statement that has had no effect.
func unreachable(cause error) error {
	if known, ok := errors.AsType[*sql.Error](cause); ok {
		return known
	}
	return sql.Errorf(sql.ConnectionFailure, "the cluster's journal in Kafka cannot be reached: %v", cause).
		WithHint("Nothing has been committed. Try again, or on another node.")
}

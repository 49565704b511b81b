package importer

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/kafka"
	"github.com/weirdb/weir/server/engine"
)

const (
	// What fails is tried again after a wait that grows between these.
	minRetry = 50 * time.Millisecond
	maxRetry = time.Second
	// requestTime bounds a request to the brokers.
	requestTime = 30 * time.Second
)

// errChanged ends a run whose partitions, or their leaders, are no longer the same.
var errChanged = errors.New("the partitions have changed")

// An importer is one version of an entry of the import section.
type importer struct {
	manager *Manager
	name    string
	config  deploy.Importer
	logger  *slog.Logger
	stop    context.CancelFunc
	stopped chan struct{}

	mu sync.Mutex
	counts
	failure string
	// progress has this node's partitions. It is nil while the lag is unknown.
	progress map[int32]progress
}

// work makes one run after another, each from the stored offsets.
func (i *importer) work(ctx context.Context) {
	var share *share
	if i.manager.cluster != "" {
		var err error
		if share, err = i.joinGroup(); err != nil {
			i.report(err)
			return
		}
		defer share.leave()
	}
	for retry := newRetry(); ; {
		started := time.Now()
		err := i.run(ctx, share)
		if ctx.Err() != nil {
			return
		}
		if time.Since(started) > requestTime {
			retry.Reset()
		}
		if !errors.Is(err, errChanged) && !errors.Is(err, engine.ErrMoved) {
			i.track(nil)
			i.report(kafka.Explain(err))
		}
		// A partition that was cut back may grow past the offset again, which must not hide the loss.
		if _, isLoss := errors.AsType[loss](err); isLoss || !pause(ctx, retry.NextBackOff()) {
			<-ctx.Done()
			return
		}
	}
}

func newRetry() *backoff.ExponentialBackOff {
	retry := backoff.NewExponentialBackOff()
	retry.InitialInterval, retry.MaxInterval = minRetry, maxRetry
	return retry
}

// pause reports whether the time has passed before the end of the context.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

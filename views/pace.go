package views

import (
	"context"
	"sync/atomic"
	"time"
)

// A Pace bounds the time that a subscription takes from the writers of its streams. Each batch earns it some.
// What it takes beyond that is a debt, which quicker batches pay off, so one stall of the machine ends nothing.
type Pace struct {
	PerBatch, PerRow, MaxDebt time.Duration
	TooSlow                   error

	debt atomic.Int64
}

// run does the work for a batch of rows, under a context that ends when its time is up.
func (p *Pace) run(parent context.Context, rows int, work func(context.Context) error) error {
	earned, owed := p.PerBatch+time.Duration(rows)*p.PerRow, time.Duration(p.debt.Load())
	if owed > p.MaxDebt {
		return p.TooSlow
	}
	started := time.Now()
	ctx, cancel := context.WithDeadlineCause(parent, started.Add(earned+p.MaxDebt-owed), p.TooSlow)
	defer cancel()
	err := work(ctx)
	if more := max(time.Since(started)-earned, -owed); more != 0 && p.debt.Add(int64(more)) > int64(p.MaxDebt) {
		return p.TooSlow
	}
	return err
}

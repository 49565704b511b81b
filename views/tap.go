package views

import (
	"cmp"
	"context"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A Contribution is what one transaction's rows of a stream add to a private view. It never changes.
type Contribution struct {
	View   *View
	Chunks []Chunk
	Bytes  int
	// Err is the failure that the writer is spared. It goes to the subscribers.
	Err error
}

// A Chunk is some encoded groups or, for a raw view, an encoded batch of its outputs.
type Chunk struct {
	Data []byte
	Len  int
}

// IsTap reports whether the view is a subscription's, and folds a stream's rows as they are written.
func (v *View) IsTap() bool { return v.Private != nil && !v.follows() }

// NeedsOrder reports whether the view shows the order in which its rows are folded.
func (v *View) NeedsOrder() bool {
	return v.Layout.NeedsOrder() || v.Private != nil && v.Private.Plan.Raw()
}

// tap is Follow for a view that IsTap. It never fails: the delta keeps the error.
func (d *Delta) tap(change *Change) {
	if d.tapped.Err = cmp.Or(d.tapped.Err, d.View.Private.broken); d.tapped.Err != nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			d.folding, d.frozen = nil, true // Neither is fit for use again.
			d.tapped = Contribution{Err: sql.Errorf(sql.InternalError, "internal error: %v", cause)}
		}
	}()
	f := d.startFolding(change.Now, change.Before)
	err := d.View.Private.Pace.run(d.View.env.Context, change.Rows[0].Batch.Len, func(ctx context.Context) error {
		f.env.Context = ctx
		return f.input.follow(change, f.fold)
	})
	if f.env.Context = d.View.env.Context; err != nil {
		d.tapped = Contribution{Err: err}
		f.forgetJoins()
	}
	d.stopFolding()
}

// keepRaw returns the sink of a raw view, which keeps rows in place of folding them.
func (f *folding) keepRaw(v *View) sink {
	outputs := expr.CompileAll(v.Query.Keys[:len(v.Query.Outputs)], &f.env)
	values := &types.Batch{Columns: make([]*types.Vector, len(outputs))}
	return func(rows *types.Batch, _ bool) error {
		if err := expr.EvalAll(outputs, rows, values.Columns); err != nil || rows.Len == 0 {
			return err
		}
		values.Len = rows.Len
		return f.delta.tapped.add(v, Chunk{values.Encode(nil), rows.Len})
	}
}

func (c *Contribution) add(v *View, chunks ...Chunk) error {
	for _, chunk := range chunks {
		c.Chunks, c.Bytes = append(c.Chunks, chunk), c.Bytes+len(chunk.Data)
	}
	return v.Private.check(c.Bytes, &v.env)
}

func (c *Contribution) isEmpty() bool { return c.Chunks == nil && c.Err == nil }

// absorbTapped takes over the raw rows or the error of a later delta.
func (d *Delta) absorbTapped(later *Delta) {
	if later.tapped.isEmpty() || d.tapped.Err != nil {
		return
	}
	if err := cmp.Or(later.tapped.Err, d.tapped.add(d.View, later.tapped.Chunks...)); err != nil {
		d.tapped = Contribution{Err: err}
	}
}

// Contribution returns what the delta of a view that IsTap holds, in a form that outlasts it.
func (d *Delta) Contribution() Contribution {
	c := d.tapped
	for first := 0; first < d.Groups.Len() && c.Err == nil; first += types.BatchRows {
		end := min(first+types.BatchRows, d.Groups.Len())
		c.Err = c.add(d.View, Chunk{d.Groups.Encode(nil, int32(first), int32(end)), end - first})
	}
	if c.View = d.View; c.Err != nil {
		return Contribution{View: d.View, Err: c.Err}
	}
	return c
}

// Take merges the groups of a contribution, which is later than all that the delta has.
func (d *Delta) Take(c Contribution) error {
	decoded := d.View.NewDelta()
	defer decoded.Release()
	for _, chunk := range c.Chunks {
		if err := decoded.Groups.Decode(chunk.Data); err != nil {
			return err
		}
	}
	d.Groups.Merge(decoded.Groups)
	return nil
}

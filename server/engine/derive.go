package engine

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/streams"
	"github.com/weirdb/weir/views"
)

// A derivation makes one proposal's rows of the streams that depend on order: predicate windows,
// CHANGES OF and alerts. It inserts the rows of each as a transaction of its own would,
// with a cascade of its own. A stream comes after all that feeds it, so it sees the commit's net effect.
type derivation struct {
	db    *Database
	p     *proposal
	under *definitions
	// first is the cascade of the proposal itself, which gets the results of the others.
	first  *views.Cascade
	step   views.Step
	queues []*streams.Queue
}

// derive goes on from the cascade of a proposal, which began in the state before.
func (c *committer) derive(p *proposal, under *definitions, before *views.State, first *views.Cascade) error {
	ordered := under.orderedStreams()
	if len(ordered) == 0 {
		return nil
	}
	d := derivation{db: c.db, p: p, under: under, first: first, queues: slices.Clip(p.queues)}
	d.step = views.Step{Before: before, After: first.State, Rows: p.rows, Committed: first.Committed, Catalog: under.catalog, Now: p.now, Workspace: p.workspace}
	for _, relation := range ordered {
		if err := d.fill(relation); err != nil {
			return err
		}
	}
	first.State = d.step.After
	return nil
}

// fill inserts the rows that the commit has for one stream.
func (d *derivation) fill(relation *catalog.Relation) error {
	derived, err := d.under.derived(relation.ID)
	if err != nil {
		return err
	}
	into := insertion{derivation: d, relation: relation}
	own, err := d.rowsOf(derived, into.insert)
	if own != nil {
		d.first.After = append(d.first.After, own)
		d.step.After = d.step.After.Plus(layersOf(views.Layers{}, []*views.Delta{own}))
	}
	if err != nil || into.inserts == nil {
		return err
	}
	return d.settle(into.inserts)
}

// rowsOf gives out the rows of a stream, and returns the change of its own groups, or nil.
func (d *derivation) rowsOf(derived *views.Derived, out func(*types.Batch) error) (*views.Delta, error) {
	if derived.Plan == nil {
		return derived.Changes(&d.step, out)
	}
	var queues []*streams.Queue
	for _, queue := range d.queues {
		if queue.Stream == derived.Relation.ID {
			queues = append(queues, queue)
		}
	}
	if len(queues) > 0 && !derived.Relation.IsAlert() {
		return d.under.runWindows(derived, &d.step, queues, out)
	}
	for _, queue := range queues {
		rows := types.NewBatch(plan.TypesOf(derived.Query.Input.Output())...)
		if err := queue.Each(rows, func(rows *types.Batch) error { return out(views.Raise(rows, d.step.Now)) }); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// An insertion takes the rows of one stream. It costs nothing until the first.
type insertion struct {
	*derivation
	relation *catalog.Relation
	inserts  *streams.Inserts
	writer   *streams.Writer
	joined   *views.State
}

func (in *insertion) insert(rows *types.Batch) error {
	if in.inserts == nil {
		stream, err := in.under.tapped(in.relation.ID, in.db.live)
		if err != nil {
			return err
		}
		in.inserts = new(streams.NewInserts(in.db.exports, in.db.store, in.p.workspace))
		in.p.insertions = append(in.p.insertions, in.inserts)
		in.writer, in.joined = in.inserts.WriterAt(stream, in.step.Now), in.step.After.Unexpired(in.step.Now)
	}
	if in.relation.IsAlert() {
		in.p.announcements.add(in.relation, rows)
	}
	return in.writer.Insert(rows, in.joined)
}

// settle adds inserted rows to the proposal, and what follows from them for views.
func (d *derivation) settle(inserts *streams.Inserts) (err error) {
	p, first := d.p, d.first
	var deltas []*views.Delta
	deltas, p.inserted = inserts.Finish(nil, p.inserted)
	deltas = p.takeTapped(deltas)
	if p.exports, err = inserts.FinishExports(p.exports); err != nil {
		return err
	}
	d.queues, p.borrowed = inserts.Queues(d.queues), append(p.borrowed, deltas...)
	if !slices.ContainsFunc(deltas, func(delta *views.Delta) bool { return first.Graph.Watches(delta.View.Relation.Storage) }) {
		first.After, d.step.After = append(first.After, deltas...), d.step.After.Plus(layersOf(views.Layers{}, deltas))
		return nil
	}
	next := views.Cascade{
		Graph: first.Graph, Workspace: p.workspace, State: d.step.After, Layers: layersOf(views.Layers{}, deltas), Tables: first.Tables,
		Committed: d.under.catalog, Now: first.Now, Migrate: first.Migrate, Late: first.Late,
	}
	err = p.run(&next)
	first.After, first.Late, d.step.After = slices.Concat(first.After, next.Before, deltas, next.After), next.Late, next.State
	return err
}

// orderStreams returns the streams whose rows the committer makes, each after those that feed it.
func orderStreams(c *catalog.Catalog) []*catalog.Relation {
	isOther := func(relation *catalog.Relation) bool { return !relation.IsOrdered() }
	return slices.DeleteFunc(c.Upstream(slices.DeleteFunc(slices.Collect(c.Relations()), isOther)...), isOther)
}

func (d *definitions) derived(id catalog.ID) (*views.Derived, error) {
	return cached(&d.derivedStreams, id, func() (*views.Derived, error) { return views.CompileDerived(d.catalog.Relation(id), d.catalog) })
}

// runWindows is streams.Windows.Run, with the buffers of an earlier commit if there are any.
func (d *definitions) runWindows(derived *views.Derived, step *views.Step, queues []*streams.Queue, out func(*types.Batch) error) (*views.Delta, error) {
	spare, _ := d.spareWindows.LoadAndDelete(derived.Relation.ID)
	windows, ok := spare.(*streams.Windows)
	if !ok {
		windows = streams.NewWindows(derived)
	}
	delta, err := windows.Run(step.After, step.Workspace, queues, out)
	if err == nil && windows.IsSmall() {
		d.spareWindows.Store(derived.Relation.ID, windows)
	}
	return delta, err
}

package views

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// Private is what a subscription's view has beyond a stored one. Such a view is in
// no catalog and no journal, and its groups are in a PrivateStore.
type Private struct {
	Plan *plan.Subscription
	// Owner is whoever takes the view's contributions.
	Owner any
	// MaxBytes bounds the groups of a delta, or its raw rows. Past it they fail with TooLarge.
	MaxBytes int
	TooLarge error
	Pace     *Pace
	// broken is why the view cannot take any row.
	broken error
}

// NewPrivate returns the view of a subscription. The environment must be safe for concurrent use.
func NewPrivate(private *Private, env expr.Env, clock func() int64) *View {
	query := private.Plan.View
	env.Memory = nil // The view may outlive the statement whose memory that is.
	return &View{
		Relation: &catalog.Relation{Kind: catalog.MaterializedView, Streams: query.Streams, Zone: env.Format.Zone.String()},
		Query:    query, Layout: query.NewLayout(), Clock: clock, Private: private, env: env,
	}
}

// Broken returns a copy of a private view on a stream that answers every row with an error.
func (v *View) Broken(err error) *View {
	private := *v.Private
	private.broken = err
	return NewPrivate(&private, v.env, v.Clock)
}

// check stops the folding of a private view that is too large, or that nobody wants any more.
func (p *Private) check(bytes int, env *expr.Env) error {
	if bytes > p.MaxBytes {
		return p.TooLarge
	}
	return env.Canceled()
}

// A Touched is the keys of the groups that some commits change in one stored view.
type Touched struct {
	storage catalog.ID
	keys    *aggregate.Table
	groups  []int32
}

// NewTouched returns no keys of a view.
func NewTouched(view *View) *Touched {
	return &Touched{storage: view.Relation.Storage, keys: view.Layout.NewTable()}
}

// Add adds the keys of a delta. One for other storage follows a change of definitions, and is of no use.
func (t *Touched) Add(delta *Delta) {
	if delta.View.Relation.Storage == t.storage {
		_ = delta.Groups.EachBatch(func(from []int32) error {
			t.groups = t.keys.Match(delta.Groups, from, t.groups, true)
			return nil
		})
	}
}

// Size returns the bytes of memory in use.
func (t *Touched) Size() int { return t.keys.Size() }

// Touch tells a change which groups of a view differ between its states.
func (c *Change) Touch(touched *Touched) {
	if c.layers == nil {
		c.layers = Layers{}
	}
	c.layers[touched.storage] = append(c.layers[touched.storage], Layer{Groups: touched.keys})
}

// A PrivateStore holds the groups of a private view, in memory. It serves one goroutine.
type PrivateStore struct {
	view    *View
	store   *Store
	state   State
	having  expr.Evaluator
	outputs []expr.Evaluator

	columns, passed *types.Batch
	groups          Groups
	kept            []int32
}

// Groups is a batch of a private view's groups that pass HAVING.
type Groups struct {
	Len           int
	Keys, Outputs []*types.Vector
	// Counts says how many rows each stands for.
	Counts []int64
}

// NewPrivateStore returns the groups of a private view before any row.
func NewPrivateStore(view *View) *PrivateStore {
	s := &PrivateStore{
		view: view, store: NewStore(view, nil), outputs: expr.CompileAll(view.Query.Outputs, &view.env),
		columns: types.NewBatch(view.Layout.Types()...), passed: types.NewBatch(view.Layout.Types()...),
	}
	if view.Query.Having != nil {
		s.having = expr.Compile(view.Query.Having, &view.env)
	}
	s.state.Versions = map[catalog.ID]*Version{}
	s.groups.Outputs = make([]*types.Vector, len(s.outputs))
	return s
}

// Size returns the bytes of memory in use.
func (s *PrivateStore) Size() int { return int(s.store.Size()) }

// Apply merges a delta, which stays as it is.
func (s *PrivateStore) Apply(delta *Delta) error {
	s.store.Thaw()
	// No checkpoint waits for these groups, so the empty ones can go at once.
	s.store.dirty = s.store.dirty[:0]
	s.store.Compact()
	return s.store.apply(delta.Layer, 0)
}

// Due returns a time before which time changes no group, or aggregate.Never.
func (s *PrivateStore) Due() int64 {
	if agenda := s.store.Agenda(); agenda != nil {
		return agenda.Next()
	}
	return aggregate.Never
}

// Advance returns the delta by which time passes until now. The caller applies and releases it.
func (s *PrivateStore) Advance(now int64) (*Delta, error) {
	whole := s.view.NewDelta()
	for s.Due() <= now {
		part, err := s.store.Advance(now)
		if whole.Absorb(part); err != nil {
			return whole, err
		}
	}
	return whole, nil
}

// eachRun visits those of a delta's groups that have rows in the store, or with nil all that do.
func (s *PrivateStore) eachRun(delta *Delta, visit func(run) error) error {
	var wanted *aggregate.Table
	if delta != nil {
		wanted = delta.Groups
	}
	s.state.Versions[s.view.Relation.Storage] = s.store.Version()
	groups := s.view.scan(&s.state, exec.Scan{}, wanted)
	defer groups.Close()
	for {
		found, err := groups.nextCounting()
		if found.table == nil {
			return err
		}
		if err := visit(found); err != nil {
			return err
		}
	}
}

// EachKey gives visit the keys of those of a delta's groups that have rows in the store, a batch at a time.
func (s *PrivateStore) EachKey(delta *Delta, visit func(keys []*types.Vector, rows int)) error {
	keys := s.columns.Columns[:len(s.view.Query.Keys)]
	return s.eachRun(delta, func(found run) error {
		if err := s.read(found, keys); err != nil {
			return err
		}
		visit(keys, len(found.groups))
		return nil
	})
}

// EachGroup gives visit those of a delta's groups that are in the view, or with nil all that are.
func (s *PrivateStore) EachGroup(delta *Delta, visit func(*Groups) error) error {
	return s.eachRun(delta, func(found run) error {
		if err := s.finish(found); err != nil || s.groups.Len == 0 {
			return err
		}
		return visit(&s.groups)
	})
}

func (s *PrivateStore) read(found run, columns []*types.Vector) (err error) {
	for i, column := range columns {
		err = cmp.Or(err, found.table.Read(found.groups, i, column, &s.view.env))
	}
	return err
}

// finish computes s.groups.
func (s *PrivateStore) finish(found run) error {
	rows := s.columns
	if err := s.read(found, rows.Columns); err != nil {
		return err
	}
	rows.Len, s.kept = len(found.groups), aggregate.Span(s.kept, 0, len(found.groups))
	if s.having != nil {
		truth, err := s.having.Eval(rows)
		if err != nil {
			return err
		}
		s.kept = expr.TrueRows(truth, s.kept)
		s.passed.Gather(rows, s.kept)
		rows = s.passed
	}
	out := &s.groups
	out.Len, out.Keys, out.Counts = rows.Len, rows.Columns[:len(s.view.Query.Keys)], out.Counts[:0]
	for _, at := range s.kept {
		count := int64(1)
		if s.view.Query.Repeats {
			count = found.table.Rows(found.groups[at])
		}
		out.Counts = append(out.Counts, count)
	}
	if rows.Len == 0 {
		return nil
	}
	return expr.EvalAll(s.outputs, rows, out.Outputs)
}

// Joined returns the tables and views that a view on a stream reads as it folds a row.
func (p *Private) Joined() (relations []*catalog.Relation) {
	for _, relation := range slices.Concat(p.Plan.View.Sources, p.Plan.Consulted) {
		if relation.Kind != catalog.Stream && p.broken == nil {
			relations = append(relations, relation)
		}
	}
	return relations
}

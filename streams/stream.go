package streams

import (
	"slices"

	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views"
)

// Definitions supplies what a Stream is made of.
type Definitions struct {
	Catalog *catalog.Catalog
	View    func(catalog.ID) (*views.View, error)
	Derived func(catalog.ID) (*views.Derived, error)
	Route   func(*catalog.Relation) export.Route
}

// A Stream is a stream's definition together with all that its rows reach as they are inserted.
type Stream struct {
	Relation *catalog.Relation
	// Routes are all that an insert may add rows for, at once or at its commit.
	Routes []export.Route
	// Views are those on the stream, and on the streams that are derived from it with no need for order.
	Views []*views.View
	// Joined are the tables and views that a row is joined to on its way.
	Joined []*catalog.Relation
	// JoinedByTaps are those that only subscriptions may need.
	JoinedByTaps []*catalog.Relation

	// members are the stream itself, and then those that are derived from it.
	members []member
	// rowByRow is set if a row can reach one window by several ways, which must all come before the next row's.
	rowByRow bool
	// gathers is what mayGather reports.
	gathers bool
}

// A member is a stream that rows reach.
type member struct {
	relation *catalog.Relation
	route    export.Route
	// derived is nil for the first. If queued is set, the rows are only its input, and wait for the committer.
	derived *views.Derived
	queued  bool
	// views are places in Stream.Views, and readers in Stream.members.
	views, readers []int
}

// Compile finds all that the rows of a stream reach.
func Compile(id catalog.ID, definitions *Definitions) (*Stream, error) {
	s := &Stream{Relation: definitions.Catalog.Relation(id)}
	for _, relation := range append(definitions.Catalog.Downstream(id), s.Relation) {
		if relation.Target != "" {
			s.Routes = append(s.Routes, definitions.Route(relation))
		}
	}
	s.members = []member{{relation: s.Relation, route: definitions.Route(s.Relation)}}
	for i := 0; i < len(s.members); i++ {
		if s.members[i].queued {
			continue
		}
		if err := s.addViews(i, definitions); err != nil {
			return nil, err
		}
		if err := s.addReaders(i, definitions); err != nil {
			return nil, err
		}
	}
	s.rowByRow = slices.ContainsFunc(s.members, func(m member) bool {
		return m.queued && m.relation.Derivation.Window != nil && s.ways(m.derived, map[catalog.ID]int{}) > 1
	})
	s.gathers = s.mayGather()
	return s, nil
}

func (s *Stream) addViews(source int, definitions *Definitions) error {
	for _, relation := range definitions.Catalog.ViewsOn(s.members[source].relation.ID) {
		view, err := definitions.View(relation.ID)
		if err != nil {
			return err
		}
		at := slices.Index(s.Views, view)
		if at < 0 {
			at, s.Views = len(s.Views), append(s.Views, view)
			s.noteJoins(view)
		}
		s.members[source].views = append(s.members[source].views, at)
	}
	return nil
}

func (s *Stream) addReaders(source int, definitions *Definitions) error {
	for _, relation := range definitions.Catalog.DerivedFrom(s.members[source].relation.ID) {
		at := s.memberOf(relation.ID)
		if at < 0 {
			derived, err := definitions.Derived(relation.ID)
			if err != nil {
				return err
			}
			at = len(s.members)
			s.members = append(s.members, member{relation: relation, route: definitions.Route(relation), derived: derived, queued: relation.IsOrdered()})
			s.noteJoins(derived.View)
		}
		s.members[source].readers = append(s.members[source].readers, at)
	}
	return nil
}

func (s *Stream) memberOf(id catalog.ID) int {
	return slices.IndexFunc(s.members, func(m member) bool { return m.relation.ID == id })
}

func (s *Stream) noteJoins(view *views.View) {
	for _, source := range view.Query.Sources {
		if source.Kind != catalog.Stream && !slices.Contains(s.Joined, source) {
			s.Joined = append(s.Joined, source)
		}
	}
}

// ways counts the ways, up to two, by which a row of the stream reaches a member.
func (s *Stream) ways(to *views.Derived, known map[catalog.ID]int) (ways int) {
	if ways, ok := known[to.Relation.ID]; ok {
		return ways
	}
	for _, scanned := range to.Plan.Scanned() {
		if at := s.memberOf(scanned); at == 0 {
			ways++
		} else if at > 0 && !s.members[at].queued {
			ways += s.ways(s.members[at].derived, known)
		}
	}
	known[to.Relation.ID] = min(ways, 2)
	return min(ways, 2)
}

// reads reports whether anything that the stream's rows reach needs one of their columns.
func (s *Stream) reads(position int) bool {
	id, first := s.Relation.ID, &s.members[0]
	return s.Relation.Target != "" ||
		slices.ContainsFunc(first.views, func(view int) bool { return s.Views[view].Query.Reads(id, position) }) ||
		slices.ContainsFunc(first.readers, func(reader int) bool { return s.members[reader].derived.Query.Reads(id, position) })
}

// A taker is where a feed leaves its rows.
type taker interface {
	// delta returns the delta of one of Stream.Views.
	delta(view int) *views.Delta
	// keep takes the rows of a member, for its target or its queue if it has one.
	keep(member int, rows *types.Batch) error
}

// A feed hands a stream's rows to all that they reach, on one goroutine.
type feed struct {
	stream *Stream
	// changes has one for each member, and counts the number of its rows.
	changes []memberChange
	counts  []int64
	// now is views.Change.Now.
	now int64
}

type memberChange struct {
	views.Change
	rows [1]views.Rows
}

// start readies the feed for a stream, with no rows counted.
func (f *feed) start(stream *Stream) {
	f.stream, f.changes, f.counts = stream, types.Resized(f.changes, len(stream.members)), types.Resized(f.counts, len(stream.members))
	clear(f.counts)
}

// insert takes rows that have all of the stream's columns. Joins read state.
func (f *feed) insert(rows *types.Batch, state *views.State, to taker) (err error) {
	if !f.stream.rowByRow || rows.Len == 1 {
		return f.pass(0, rows, state, to)
	}
	row := types.NewBatch(rows.Types()...)
	for i := 0; i < rows.Len && err == nil; i++ {
		row.Gather(rows, []int32{int32(i)})
		err = f.pass(0, row, state, to)
	}
	return err
}

// change returns the coming of some rows to a member, which is valid until its next.
func (f *feed) change(number int, rows *types.Batch, state *views.State) *views.Change {
	change := &f.changes[number]
	change.rows[0] = views.Rows{Relation: f.stream.members[number].relation.ID, Batch: rows}
	change.Change = views.Change{Before: state, After: state, Rows: change.rows[:], Now: f.now}
	return &change.Change
}

func (f *feed) pass(number int, rows *types.Batch, state *views.State, to taker) error {
	m, change := &f.stream.members[number], f.change(number, rows, state)
	for _, view := range m.views {
		if err := to.delta(view).Follow(change); err != nil {
			return err
		}
	}
	for _, reader := range m.readers {
		err := f.stream.members[reader].derived.Follow(change, func(rows *types.Batch) error { return f.pass(reader, rows, state, to) })
		if err != nil {
			return err
		}
	}
	if f.counts[number] += int64(rows.Len); rows.Len == 0 {
		return nil
	}
	return to.keep(number, rows)
}

// A trial is a taker that keeps nothing.
type trial struct {
	stream *Stream
	deltas []*views.Delta
}

func (t *trial) delta(view int) *views.Delta {
	t.deltas = append(t.deltas, t.stream.Views[view].NewDelta())
	return t.deltas[len(t.deltas)-1]
}

func (*trial) keep(int, *types.Batch) error { return nil }

// blame returns the first of rows that a view or a derived stream fails on, and its error.
// If none fails by itself, it returns -1 and the error that they have met together.
func (s *Stream) blame(rows *types.Batch, state *views.State, together error) (int, error) {
	row, f := types.NewBatch(rows.Types()...), new(feed)
	f.start(s)
	for i := range rows.Len {
		row.Gather(rows, []int32{int32(i)})
		tried := trial{stream: s}
		err := f.insert(row, state, &tried)
		for _, delta := range tried.deltas {
			delta.Release()
		}
		if err != nil {
			return i, err
		}
	}
	return -1, together
}

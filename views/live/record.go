package live

import (
	"slices"
	"sync/atomic"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/views"
)

// A Moment is the database at one commit. It stays readable until its last holder lets go.
type Moment struct {
	Commit  uint64
	Catalog *catalog.Catalog
	State   *views.State
	// Unpin frees it.
	Unpin func()

	others atomic.Int32
}

func (m *Moment) hold() *Moment {
	m.others.Add(1)
	return m
}

func (m *Moment) release() {
	if m.others.Add(-1) < 0 {
		m.Unpin()
	}
}

// A Commit is what one transaction means to subscriptions.
type Commit struct {
	Number uint64
	// Deltas are those of stored views, which the hub does not keep. Tapped are those of private ones.
	Deltas []*views.Delta
	Tapped []views.Contribution
	// Rows are the changed rows of watched tables, and Bytes is their size.
	Rows  []views.Rows
	Bytes int
	// Written has the storage ids of the tables that change. Rows is complete for
	// those that were watched by the time of Epoch.
	Written   []catalog.ID
	Epoch     uint64
	Redefines bool
}

// A step is what some successive commits change in the watched relations. Once taken from the recorder it never changes.
type step struct {
	// before is the moment before the first of them, and commit is the number of the last.
	before    *Moment
	commit    uint64
	redefines bool
	relations map[catalog.ID]*changed
	tapped    map[*Feed][]contribution
}

// changed is what a step does to one table or view.
type changed struct {
	rows    []views.Rows
	touched *views.Touched
	bytes   int
	// lost is set if some rows are not known.
	lost bool
}

type contribution struct {
	views.Contribution
	commit uint64
}

// burstSteps is how many commits in quick succession get a step each. Beyond that they share one for each round.
const burstSteps = 64

// A recorder collects steps. The lock under which commits are published guards it.
type recorder struct {
	steps []*step
	// credit is how many more steps may be opened beside the first of a round.
	credit int
}

// Active reports whether Record has anything to do.
func (h *Hub) Active() bool { return h.watches.Load() != nil }

// Record notes a group of commits that is about to be published. The caller holds
// the lock that Between takes, and pin returns the moment before the group.
func (h *Hub) Record(group []Commit, pin func() *Moment) {
	w := h.watches.Load()
	if w == nil {
		return
	}
	var s *step
	for i := range group {
		if commit := &group[i]; w.concerns(commit) {
			if s == nil {
				s = h.recorder.open(pin, slices.ContainsFunc(group, func(c Commit) bool { return c.Redefines }))
			}
			s.add(commit, w)
		}
	}
	if s != nil {
		s.commit = group[len(group)-1].Number
		signal(h.due)
	}
}

// open returns the step for a group. A change of definitions may end a subscription, so it gets its own, and those before it still count.
func (r *recorder) open(pin func() *Moment, redefines bool) *step {
	if len(r.steps) > 0 && r.credit <= 0 && !redefines {
		return r.steps[len(r.steps)-1]
	}
	r.credit = max(r.credit-1, 0)
	r.steps = append(r.steps, &step{before: pin()})
	return r.steps[len(r.steps)-1]
}

func (s *step) add(commit *Commit, w *watches) {
	s.redefines = s.redefines || commit.Redefines
	for _, delta := range commit.Deltas {
		if id := delta.View.Relation.ID; w.relations[id] != nil {
			c := s.changeOf(id)
			// Reading the whole view again takes no memory for the keys.
			if c.lost = c.lost || delta.IsSpilled(); c.lost {
				continue
			}
			if c.touched == nil {
				c.touched = views.NewTouched(delta.View)
			}
			c.touched.Add(delta)
		}
	}
	for _, rows := range commit.Rows {
		c := s.changeOf(rows.Relation)
		c.rows, c.bytes = append(c.rows, rows), c.bytes+commit.Bytes/len(commit.Rows)
	}
	for _, storage := range commit.Written {
		if table := w.tables[storage]; table != nil && commit.Epoch < table.since {
			s.changeOf(table.relation.ID).lost = true
		}
	}
	for _, tapped := range commit.Tapped {
		if s.tapped == nil {
			s.tapped = map[*Feed][]contribution{}
		}
		feed := tapped.View.Private.Owner.(*Feed)
		s.tapped[feed] = append(s.tapped[feed], contribution{tapped, commit.Number})
	}
}

func (s *step) changeOf(id catalog.ID) *changed {
	if s.relations[id] == nil {
		if s.relations == nil {
			s.relations = map[catalog.ID]*changed{}
		}
		s.relations[id] = new(changed)
	}
	return s.relations[id]
}

// size returns about how many bytes of the step are for a feed.
func (s *step) size(f *Feed) (bytes int) {
	for _, tapped := range s.tapped[f] {
		bytes += tapped.Bytes + overheadBytes
	}
	for _, relation := range f.watched {
		if c := s.relations[relation.ID]; c != nil {
			if bytes += c.bytes + overheadBytes; c.touched != nil {
				bytes += c.touched.Size()
			}
		}
	}
	return bytes
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

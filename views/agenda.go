package views

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
)

const (
	// agendaGroups bounds an agenda's memory. The groups that are due last are left to a later scan.
	agendaGroups = 1 << 20
	// agendaBlock is how many groups share an entry in the summary.
	agendaBlock = 256
	// AdvanceGroups bounds one delta of Advance, and so how long its commit holds up others.
	AdvanceGroups = 1 << 16
)

// An Agenda knows when time next changes each group of a view: a slice enters or
// leaves, a comparison with now() turns, or the group expires. So the passing of
// time costs in proportion to what changes.
//
// It is a hint, and is not stored. It keeps one invariant: a group that is due
// before the horizon is listed, at that time or an earlier one. It is safe for concurrent use.
type Agenda struct {
	view *View
	// next is the earliest of the listed times and the horizon. It rises only once Advance is done.
	next atomic.Int64
	// turn is held from Advance until its delta is applied.
	turn sync.Mutex

	mu   sync.Mutex
	keys *aggregate.Table
	// due has the time of each group of keys, or Never, and summary the earliest of each block.
	due, summary []int64
	listed       int
	horizon      int64
	// limit is agendaGroups, which tests lower.
	limit  int
	timer  *timer
	groups []int32
	soon   []int32
}

// newAgenda returns nil for a view that time does not change.
func newAgenda(view *View) *Agenda {
	if !view.Layout.IsTimed() && view.Relation.TTL == nil {
		return nil
	}
	a := &Agenda{
		view: view, keys: aggregate.NewLayout(view.Query.Keys, nil).NewTable(), timer: view.newTimer(),
		horizon: aggregate.Always, limit: agendaGroups,
	}
	a.next.Store(aggregate.Always)
	return a
}

// Agenda returns the store's agenda, or nil if time does not change its view.
func (s *Store) Agenda() *Agenda { return s.agenda }

// Next returns a time before which no group changes.
func (a *Agenda) Next() int64 { return a.next.Load() }

// note lists some groups that have changed.
func (a *Agenda) note(changed run) {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.horizon != aggregate.Always {
		a.list(changed, a.timer.due(changed))
	}
}

// list is called with mu held. It changes due.
func (a *Agenda) list(found run, due []int64) {
	a.soon = a.soon[:0]
	for i, group := range found.groups {
		if due[i] < a.horizon {
			due[len(a.soon)], a.soon = due[i], append(a.soon, group)
		}
	}
	a.groups = a.keys.Match(found.table, a.soon, a.groups, true)
	for len(a.due) < a.keys.Len() {
		if a.due = append(a.due, aggregate.Never); len(a.due) > len(a.summary)*agendaBlock {
			a.summary = append(a.summary, aggregate.Never)
		}
	}
	earliest := a.next.Load()
	for i, group := range a.groups {
		a.listed += int(types.BoolInt(a.due[group] == aggregate.Never))
		a.due[group], a.summary[group/agendaBlock] = min(a.due[group], due[i]), min(a.summary[group/agendaBlock], due[i])
		earliest = min(earliest, due[i])
	}
	a.next.Store(earliest)
	if a.keys.Len() > a.limit {
		a.compact()
	}
}

// compact drops the keys that are not listed, and the later half of the others if they are many.
func (a *Agenda) compact() {
	keys, due := a.keys, a.due
	kept := slices.DeleteFunc(aggregate.Span(nil, 0, len(due)), func(group int32) bool { return due[group] == aggregate.Never })
	if half := a.limit / 2; len(kept) > half {
		cut := slices.Sorted(slices.Values(due))[half]
		ties := half - len(slices.DeleteFunc(slices.Clone(due), func(at int64) bool { return at >= cut }))
		kept = slices.DeleteFunc(kept, func(group int32) bool {
			ties -= int(types.BoolInt(due[group] == cut))
			return due[group] > cut || due[group] == cut && ties < 0
		})
		a.horizon = min(a.horizon, cut)
	}
	a.keys, a.due, a.summary, a.listed = keys.Layout().NewTable(), nil, nil, len(kept)
	for some := range slices.Chunk(kept, types.BatchRows) {
		a.groups = a.keys.Match(keys, some, a.groups, true)
		for _, group := range some {
			a.due = append(a.due, due[group])
		}
	}
	for block := range slices.Chunk(a.due, agendaBlock) {
		a.summary = append(a.summary, slices.Min(block))
	}
}

// take unlists and returns at most so many of the groups that are due. If there are none but the horizon
// is reached, it moves that away and returns nil: all groups must then be listed again.
func (a *Agenda) take(now int64, most int) *aggregate.Table {
	a.mu.Lock()
	defer a.mu.Unlock()
	taken := a.view.Layout.NewTable()
	for block := 0; block < len(a.summary) && taken.Len() < most; block++ {
		if a.summary[block] > now {
			continue
		}
		a.soon, a.summary[block] = a.soon[:0], aggregate.Never
		for group := block * agendaBlock; group < min((block+1)*agendaBlock, len(a.due)); group++ {
			if a.due[group] <= now && taken.Len()+len(a.soon) < most {
				a.soon, a.due[group] = append(a.soon, int32(group)), aggregate.Never
			}
			a.summary[block] = min(a.summary[block], a.due[group])
		}
		a.groups, a.listed = taken.Match(a.keys, a.soon, a.groups, true), a.listed-len(a.soon)
	}
	if a.keys.Len() > 4*a.listed+types.BatchRows {
		a.compact()
	}
	if taken.Len() == 0 && a.horizon <= now {
		a.horizon = aggregate.Never
		return nil
	}
	return taken
}

// Advance makes time pass for at most so many of the groups that are due by now: call it until Next is
// later. It calls apply once. That passes fill an empty delta and a state that it has only
// just taken, and then merges the delta like any other, unless it is still empty.
func (a *Agenda) Advance(now int64, most int, apply func(fill func(*Delta, *State) error) error) (err error) {
	a.turn.Lock()
	defer a.turn.Unlock()
	if a.Next() > now {
		return nil
	}
	taken := a.take(now, most)
	defer func() { a.finish(err) }()
	return apply(func(delta *Delta, state *State) error { return a.fill(delta, state, taken, now) })
}

// fill gives the delta those of the taken groups that really are due, and lists the others again.
func (a *Agenda) fill(delta *Delta, state *State, taken *aggregate.Table, now int64) error {
	if taken != nil && taken.Len() == 0 {
		return nil
	}
	timer := delta.View.newTimer()
	return delta.View.scan(state, exec.Scan{}, taken).eachRun(func(found run) error {
		due := timer.due(found)
		var changing []int32
		for i := 0; i < len(due) && taken != nil; i++ {
			if due[i] <= now {
				changing, due[i] = append(changing, found.groups[i]), aggregate.Never
			}
		}
		delta.Groups.Stamp(delta.Groups.Match(found.table, changing, nil, true), now)
		a.mu.Lock()
		defer a.mu.Unlock()
		a.list(found, due)
		return nil
	})
}

func (a *Agenda) finish(failure error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if failure != nil {
		a.horizon = aggregate.Always
	}
	next := a.horizon
	for _, due := range a.summary {
		next = min(next, due)
	}
	a.next.Store(next)
}

// Advance returns the delta by which time passes for some of the groups of a store that
// lives in memory alone. The caller applies and releases it, and repeats that until
// the agenda's Next is after now.
func (s *Store) Advance(now int64) (*Delta, error) {
	delta := s.view.NewDelta()
	return delta, s.agenda.Advance(now, AdvanceGroups, func(fill func(*Delta, *State) error) error {
		return fill(delta, &State{Versions: map[catalog.ID]*Version{s.view.Relation.Storage: s.Version()}, Disk: s.disk})
	})
}

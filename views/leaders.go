package views

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/storage"
)

// A leader is one of the first rows of an alert that has a LIMIT. The alert stores all that OFFSET
// skips and LIMIT shows, so a commit need only rank those and the rows that it changes.
type leader struct {
	// name is the row's identity, which also breaks ties. values is the alert's columns, encoded.
	name, order, values string
	// count is the number of equal rows, of which shown have been raised since some time.
	count, shown, since int64
}

func compareLeaders(a, b leader) int {
	return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.name, b.name))
}

func (l *leader) encode() string {
	data := binary.LittleEndian.AppendUint64(nil, uint64(l.count))
	data = binary.LittleEndian.AppendUint32(data, uint32(len(l.order)))
	return string(data) + l.order + l.values
}

func (l *leader) decode(stored string) error {
	const header = 12
	data := types.Bytes(stored)
	if len(data) < header || int64(len(data)-header) < int64(binary.LittleEndian.Uint32(data[8:])) {
		return fmt.Errorf("%w: a row of an alert is cut short", storage.ErrDamaged)
	}
	end := header + int(binary.LittleEndian.Uint32(data[8:]))
	l.count, l.order, l.values = int64(binary.LittleEndian.Uint64(data)), string(data[header:end]), string(data[end:])
	return nil
}

// A board collects leaders. Once it is full, no row after edge can become one.
type board struct {
	ranking plan.Ranking
	leaders []leader
	full    bool
	edge    leader
}

// settle sorts the leaders, drops those past the limit, and works out what is shown.
func (b *board) settle() {
	slices.SortFunc(b.leaders, compareLeaders)
	left, n := b.ranking, 0
	for ; n < len(b.leaders) && left.Limit > 0; n++ {
		b.leaders[n].shown = left.Take(b.leaders[n].count)
	}
	if b.leaders, b.full = b.leaders[:n], left.Limit == 0; b.full && n > 0 {
		b.edge = b.leaders[n-1]
	}
}

// read adds the rows that a view shows for the groups in wanted, or with nil for all.
func (b *board) read(view *View, state *State, wanted *aggregate.Table) error {
	outputs := make([]*types.Vector, len(view.Query.Outputs))
	var buffer []byte
	return view.scan(state, exec.Scan{}, wanted).eachRun(func(found run) error {
		found.groups = slices.Compact(view.shown(found))
		for _, key := range b.ranking.Order {
			outputs[key.Output] = view.evaluateOrNull(found, view.Query.Outputs[key.Output])
		}
		first, near := len(b.leaders), run{table: found.table}
		for row, group := range found.groups {
			if buffer = b.ranking.OrderKey(buffer[:0], outputs, row); !b.full || string(buffer) <= b.edge.order {
				b.leaders, near.groups = append(b.leaders, leader{order: string(buffer)}), append(near.groups, group)
			}
		}
		if len(near.groups) > 0 {
			view.describe(near, b.leaders[first:])
			b.settle()
		}
		return nil
	})
}

// names returns the identity of the row of each of some groups.
func (v *View) names(found run) []string {
	keys, known := v.identity()
	for i := 0; !known && i < len(v.Query.Keys); i++ {
		keys = append(keys, &expr.Column{Index: i, T: v.Query.Keys[i].Type()})
	}
	names := types.NewVector(types.Bytea.Type())
	appendNames(names, v.evaluateEach(found, keys), len(found.groups))
	return names.Strings
}

func (v *View) evaluateEach(found run, list []expr.Expr) (values []*types.Vector) {
	for _, e := range list {
		values = append(values, v.evaluateOrNull(found, e))
	}
	return values
}

// describe sets the name, values and count of the leader for each of some groups.
func (v *View) describe(found run, leaders []leader) {
	columns := v.evaluateEach(found, v.Query.Outputs[:len(v.Query.Columns)])
	for row, name := range v.names(found) {
		var values []byte
		for _, column := range columns {
			values = column.Encode(values, row)
		}
		l := &leaders[row]
		if l.name, l.values, l.count = name, types.Borrow(values), 1; v.Query.Repeats {
			l.count = found.table.Rows(found.groups[row])
		}
	}
}

// storedBoard returns the alert's leaders in a state.
func (d *Derived) storedBoard(state *State) (*board, error) {
	b := &board{ranking: *d.ranking}
	err := drain(d.scan(state, exec.Scan{Columns: []int{0, 1, 2}}, nil), func(rows *types.Batch) error {
		for row := range rows.Len {
			b.leaders = append(b.leaders, leader{name: string(types.Bytes(rows.Columns[0].Strings[row])), since: rows.Columns[1].Ints[row]})
			if err := b.leaders[len(b.leaders)-1].decode(rows.Columns[2].Strings[row]); err != nil {
				return err
			}
		}
		return nil
	})
	b.settle()
	return b, err
}

// rank is Changes for an alert that has a LIMIT.
func (d *Derived) rank(step *Step, out func(*types.Batch) error) (*Delta, error) {
	source, old, layers := d.followed(step)
	replaced := old == nil || old.Storage != source.Storage
	if !replaced && len(layers) == 0 || d.ranking.Limit == 0 {
		return nil, nil
	}
	view, err := step.After.View(source.ID)
	if err != nil {
		return nil, err
	}
	was, err := d.storedBoard(step.Before)
	if err != nil {
		return nil, err
	}
	var is *board
	if !replaced && !anySpilled(layers) {
		is, err = was.moved(view, step, view.keysOf(layers))
	}
	if is == nil && err == nil {
		is = &board{ranking: *d.ranking}
		err = is.read(view, step.After, nil)
	}
	if err != nil {
		return nil, err
	}
	return d.replaceLeaders(was.leaders, is.leaders, step.Now, out)
}

// moved returns the board after some groups have changed, or nil if a row that it does not know may have moved up.
func (b *board) moved(view *View, step *Step, changed *aggregate.Table) (*board, error) {
	stays := byName(b.leaders)
	err := view.scan(step.Before, exec.Scan{}, changed).eachRun(func(found run) error {
		for _, name := range view.names(found) {
			delete(stays, name)
		}
		return nil
	})
	next := *b
	next.leaders = slices.DeleteFunc(slices.Clone(b.leaders), func(l leader) bool { return stays[l.name].count == 0 })
	if err == nil {
		err = next.read(view, step.After, changed)
	}
	if next.settle(); err != nil || b.full && (!next.full || compareLeaders(next.edge, b.edge) > 0) {
		return nil, err
	}
	return &next, nil
}

func byName(leaders []leader) map[string]leader {
	named := make(map[string]leader, len(leaders))
	for _, l := range leaders {
		named[l.name] = l
	}
	return named
}

// replaceLeaders gives out the rows that are cleared and then those that are raised, and returns the change to the stored ones.
func (d *Derived) replaceLeaders(was, is []leader, now int64, out func(*types.Batch) error) (*Delta, error) {
	before, after := byName(was), byName(is)
	rows, stored, gone := types.NewBatch(d.Relation.Types()...), types.NewBatch(d.Layout.Types()...), types.NewVector(types.Bytea.Type())
	var err error
	for _, l := range was {
		if err = cmp.Or(err, l.show(rows, clearedState, now, l.shown-after[l.name].shown)); after[l.name].count == 0 {
			gone.AppendString(l.name)
		}
	}
	for _, l := range is {
		old := before[l.name]
		if l.since = old.since; old.count == 0 || old.shown == 0 && l.shown > 0 {
			l.since = now
		}
		if err = cmp.Or(err, l.show(rows, raisedState, now, l.shown-old.shown)); l != old {
			stored.Columns[0].AppendString(l.name)
			stored.Columns[1].AppendInt(l.since)
			stored.Columns[2].AppendString(l.encode())
			stored.Len++
		}
	}
	if err == nil && rows.Len > 0 {
		err = out(rows)
	}
	delta := d.NewDelta()
	delta.Replaces = true
	delta.Groups.Insert([]*types.Vector{gone}, gone.Len(), nil)
	return delta, cmp.Or(err, d.Layout.NewFolder(&d.env).Fold(delta.Groups, stored))
}

// show appends the leader some times to the rows of an alert.
func (l *leader) show(rows *types.Batch, state string, at, times int64) (err error) {
	for range times {
		rows.Columns[0].AppendString(state)
		rows.Columns[1].AppendInt(at)
		rest := types.Bytes(l.values)
		for _, column := range rows.Columns[len(AlertColumns):] {
			if rest, err = column.AppendEncoded(rest); err != nil {
				return err
			}
		}
		rows.Len++
	}
	return nil
}

// raisedLeaders is Raised for an alert that has a LIMIT.
func (d *Derived) raisedLeaders(state *State, out func(*types.Batch) error) error {
	b, err := d.storedBoard(state)
	rows := types.NewBatch(d.Relation.Types()...)
	for _, l := range b.leaders {
		err = cmp.Or(err, l.show(rows, raisedState, l.since, l.shown))
	}
	if err != nil || rows.Len == 0 {
		return err
	}
	return out(rows)
}

package aggregate

import (
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// An accumulator maintains one state of each group. All zero words and a nil
// object are its empty state.
type accumulator interface {
	// add folds row i of args into the group in c's cell i.
	add(c *cells, args []*types.Vector) error
	// merge folds each of from's states, which come later, into c's. It cannot fail.
	merge(c, from *cells)
}

// An objectDecoder is an accumulator that keeps an object.
type objectDecoder interface {
	decode(data []byte) (object, error)
}

// A place is where a state lies: its first word in the entry, and its object slot.
type place struct{ word, object int }

type state struct {
	kind  string
	at    place
	words int
	accumulator
}

// An input is the rows and values that some states are fed. Rows in which an
// argument is NULL are left out, unless it is one of the first nullable ones.
type input struct {
	filter   expr.Expr
	args     []expr.Expr
	order    []Order
	distinct bool
	nullable int
	epoch    int
	// fedBy, if set, gives the states other states to merge, and they get no rows.
	fedBy  *combiner
	states []state
}

func (in *input) sameRows(other *input) bool {
	return in.epoch == other.epoch && in.distinct == other.distinct && in.nullable == other.nullable && in.fedBy == other.fedBy &&
		expr.Equal(in.filter, other.filter) && slices.EqualFunc(in.args, other.args, expr.Equal) &&
		slices.EqualFunc(in.order, other.order, func(a, b Order) bool {
			return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && expr.Equal(a.Expr, b.Expr)
		})
}

// A Layout says what each group of a Table holds. It is immutable.
//
// An entry is the packed key, the group's row count, and then the states in the
// order in which the calls first ask for them. That order is stored.
type Layout struct {
	keys     []expr.Expr
	shape    keyShape
	inputs   []*input
	words    int
	decoders []objectDecoder // one for each object slot
	rows     place
	// present is the word that is zero in an empty group: that of rows, unless there are slices.
	present int
	timing  *timing
	columns []outputColumn
	// ordered is set if a result shows the order in which rows arrive.
	ordered bool
	// Guard, if set, wraps each expression that a Folder computes from a row. It has no bearing on what is stored.
	Guard func(expr.Expr) expr.Expr
}

type outputColumn struct {
	typ    types.Type
	finish finisher // nil for a key that is read from its words
	// states are those that finish reads, in the order in which it asked for them.
	states []state
	isSum  bool
}

// keyEpoch keeps the spelling of a key apart from any aggregate of it.
const keyEpoch = -1

// A Use says what a layout's tables must be able to do.
type Use uint8

// The uses.
const (
	// Query tables only take rows. They merge unless a call has DISTINCT or ORDER BY.
	Query Use = iota
	// Mergeable tables always merge, and can be encoded.
	Mergeable
	// Sliced tables are Mergeable in any order, because a state that goes by arrival records it.
	Sliced
	// Retractable tables can also be negated.
	Retractable
)

// NewLayout plans the groups of a query. Its columns are the keys, then the calls.
func NewLayout(keys []expr.Expr, calls []*Call) *Layout { return Query.NewLayout(keys, calls) }

// NewLayout plans groups for this use.
func (use Use) NewLayout(keys []expr.Expr, calls []*Call) *Layout {
	return use.newLayout(keys, calls, 0)
}

// newLayout puts no state before the word first.
func (use Use) newLayout(keys []expr.Expr, calls []*Call, first int) *Layout {
	l := &Layout{keys: keys, shape: newKeyShape(expr.TypesOf(keys))}
	l.words = max(l.shape.width, first)
	l.rows = (&request{layout: l, asked: new([]state)}).count()
	l.present = l.rows.word
	for _, key := range keys {
		column := outputColumn{typ: key.Type()}
		if key.Type().HasSpellings() {
			column.finish = firstValue(&request{layout: l, input: input{args: []expr.Expr{key}, epoch: keyEpoch}, asked: &column.states})
		}
		l.columns = append(l.columns, column)
	}
	for _, call := range calls {
		column := outputColumn{typ: call.Type, isSum: call.Name == "sum" || call.Name == "sumif"}
		column.finish = l.request(call, use, &column.states).build()
		l.columns = append(l.columns, column)
	}
	return l
}

// Types returns the types of the columns: the keys, then the calls.
func (l *Layout) Types() []types.Type {
	list := make([]types.Type, len(l.columns))
	for i, column := range l.columns {
		list[i] = column.typ
	}
	return list
}

// ReadTypes returns the types of all that Table.Read can give: the columns, then the calls' states.
func (l *Layout) ReadTypes() []types.Type {
	return append(l.Types(), slices.Repeat([]types.Type{types.Bytea.Type()}, len(l.columns)-len(l.keys))...)
}

// KeyColumns returns how many of the columns are keys.
func (l *Layout) KeyColumns() int { return len(l.keys) }

// NeedsOrder reports whether rows must be folded, and tables merged, in their order of arrival.
func (l *Layout) NeedsOrder() bool { return l.ordered }

// TakesAnyRow reports whether folding fails for no row.
func (l *Layout) TakesAnyRow() bool {
	computed := slices.Clone(l.keys)
	for _, in := range l.inputs {
		if in.fedBy != nil {
			return false
		}
		computed = append(append(computed, in.filter), in.args...)
		for _, order := range in.order {
			computed = append(computed, order.Expr)
		}
	}
	return expr.AreHarmless(computed)
}

// Describe names each state and its place, so that stored groups are never read with another layout.
func (l *Layout) Describe() []string {
	description := []string{fmt.Sprintf("key: %d words", l.shape.width)}
	for _, in := range l.inputs {
		for _, s := range in.states {
			description = append(description, fmt.Sprintf("%s: word %d, object %d", s.kind, s.at.word, s.at.object))
		}
	}
	if l.timing != nil {
		description = append(description, fmt.Sprintf("clock: word %d, sliced: %t", l.timing.clock, l.slicing() != nil))
	}
	return description
}

// A request is how an aggregate asks a Layout for states over one input.
type request struct {
	layout *Layout
	call   *Call
	use    Use
	input  input
	asked  *[]state
}

func (l *Layout) request(call *Call, use Use, asked *[]state) *request {
	in := input{filter: call.Filter, args: call.Args, order: call.Order, epoch: call.Epoch}
	in.distinct = call.Distinct && !call.function.ignoresRepeats
	return &request{layout: l, call: call, use: use, input: in, asked: asked}
}

// build asks for the states of r's call.
func (r *request) build() finisher {
	f := r.call.function
	switch {
	case r.use == Query:
	case r.input.distinct && r.call.Name == "count":
		return buildDistinctCount(r)
	case r.input.distinct || len(r.input.order) > 0 || r.use == Retractable && f.keepsRows:
		return buildOverBag(r)
	}
	return f.build(r)
}

// setting takes the last argument, which is the same for all rows, out of r's
// input. It returns the means to read it.
func (r *request) setting() func(*expr.Env) (*types.Vector, error) {
	last := len(r.input.args) - 1
	setting, check := r.input.args[last], r.call.function.checkSetting
	r.input.args = r.input.args[:last]
	return func(env *expr.Env) (*types.Vector, error) {
		value, err := expr.Compile(setting, env).Eval(expr.OneRow)
		if err != nil {
			return nil, err
		}
		return value, check(value)
	}
}

func (r *request) argType() types.Type { return r.input.args[0].Type() }

// over returns a request for the same rows with other arguments.
func (r *request) over(args ...expr.Expr) *request {
	other := *r
	other.input.args = args
	return &other
}

// inOrder notes that the result shows the order of r's rows. PostgreSQL sorts
// them for DISTINCT, so they are sorted here too.
func (r *request) inOrder() {
	r.layout.ordered = true
	if r.input.distinct {
		r.input.order = slices.Clone(r.input.order)
		for _, arg := range r.input.args {
			r.input.order = append(r.input.order, Order{Expr: arg})
		}
	}
}

// state returns the place of the named state over r's input. The first request
// for it sets aside its words, and an object slot if its accumulator decodes one.
func (r *request) state(kind string, words int, create func(place) accumulator) place {
	l := r.layout
	i := slices.IndexFunc(l.inputs, r.input.sameRows)
	if i < 0 {
		in := r.input
		i, l.inputs = len(l.inputs), append(l.inputs, &in)
	}
	in := l.inputs[i]
	if known := slices.IndexFunc(in.states, func(s state) bool { return s.kind == kind }); known >= 0 {
		*r.asked = append(*r.asked, in.states[known])
		return in.states[known].at
	}
	at := place{word: l.words, object: len(l.decoders)}
	created := create(at)
	l.words += words
	if decoder, ok := created.(objectDecoder); ok {
		l.decoders = append(l.decoders, decoder)
	}
	added := state{kind, at, words, created}
	in.states, *r.asked = append(in.states, added), append(*r.asked, added)
	return at
}

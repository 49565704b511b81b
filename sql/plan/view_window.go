package plan

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// stepsInWindow is how many steps make a window, unless its view gives one.
const stepsInWindow = 60

// A Sliding says for what time each row of a view's input counts.
//
// A row counts from the last of Enters until the first of Leaves, and not at all if
// one is NULL. Turns cut that time into phases, in each of which every comparison
// with now() is constant. A phase is a row of its own, with its start and its end as two
// more columns. The start stands for now() in Filter, and in the view's keys and calls.
type Sliding struct {
	Enters, Leaves, Turns []expr.Expr
	// Filter may be nil.
	Filter expr.Expr
	// Width is the longest window, and Step its step.
	Width, Step int64
}

func (s *Sliding) places() []*expr.Expr {
	if s == nil {
		return nil
	}
	return append(placesOf(s.Enters, s.Leaves, s.Turns), &s.Filter)
}

// IsTimed reports whether the view changes as time passes.
func (v *View) IsTimed() bool { return v.Sliding != nil || len(v.Turns) > 0 }

// NewLayout plans the view's groups.
func (v *View) NewLayout() *aggregate.Layout {
	if v.IsTimed() {
		return v.Use().NewTimedLayout(v.Keys, v.Calls, v.Sliding != nil)
	}
	return v.Use().NewLayout(v.Keys, v.Calls)
}

// writers returns where the view holds what is computed from each row of its input.
func (v *View) writers() []*expr.Expr {
	places := append(placesOf(v.Keys), v.Sliding.places()...)
	for _, call := range v.Calls {
		places = append(places, callPlaces(call)...)
	}
	return places
}

// slide takes the comparisons with now() out of the view's input. step is 0 for the default.
func (b *binder) slide(v *View, step int64) error {
	lifted, err := b.lift(v.Input)
	if err != nil {
		return err
	}
	for _, place := range v.writers() {
		*place = withTurns(lifted.apply(*place))
	}
	s := new(Sliding)
	var bounds []*turn
	for _, condition := range expr.Conjuncts(withTurns(expr.And(lifted.conditions...))) {
		switch at, comesTrue := asTurn(condition); {
		case at == nil:
			s.Filter = expr.And(s.Filter, condition)
		case comesTrue:
			s.Enters, bounds = append(s.Enters, at), append(bounds, at)
		default:
			s.Leaves, bounds = append(s.Leaves, at), append(bounds, at)
		}
	}
	retracts := !ReadsStream(v.Input)
	for i, at := range bounds {
		others, comesTrue := s.Enters, slices.Contains(s.Enters, expr.Expr(at))
		if comesTrue {
			others = s.Leaves
		}
		s.setStep(bounds[i], comesTrue, widthOf(at, others), step, retracts)
	}
	for _, place := range append(v.writers(), &s.Filter) {
		expr.Walk(*place, func(node expr.Expr) bool {
			if at, comesTrue := asTurn(node); at != nil {
				s.setStep(at, comesTrue, widthOf(at, nil), step, retracts)
				s.Turns = withNew(s.Turns, at)
			}
			return true
		})
	}
	if len(bounds)+len(s.Turns) > 0 || s.Filter != nil {
		v.Sliding = s
	}
	return s.check()
}

func withNew(list []expr.Expr, e expr.Expr) []expr.Expr {
	if slices.ContainsFunc(list, func(other expr.Expr) bool { return expr.Equal(e, other) }) {
		return list
	}
	return append(list, e)
}

// widthOf returns the length of the window that a turn bounds, together with the one of others that is on the same time.
func widthOf(at *turn, others []expr.Expr) int64 {
	width := at.bound.offset
	for _, other := range others {
		if other := other.(*turn); expr.Equal(other.time, at.time) {
			width = at.bound.offset - other.bound.offset
		}
	}
	return max(width, -width)
}

func (s *Sliding) setStep(at *turn, comesTrue bool, width, step int64, retracts bool) {
	at.step, at.retracts = cmp.Or(step, width/stepsInWindow, types.MicrosPerSecond), retracts
	if width >= s.Width {
		s.Width, s.Step = width, at.step
	}
	// A row of this very moment must count at once under `ts <= now()`. Only rows of the future pay for that.
	if retracts && comesTrue && at.bound.offset >= 0 {
		at.step = 1
	}
}

func (s *Sliding) check() error {
	if len(s.Turns) > sql.MaxWindowTurns {
		return sql.Errorf(sql.ProgramLimitExceeded, "a view can have at most %d comparisons with now() beside those that WHERE joins by AND", sql.MaxWindowTurns)
	}
	return nil
}

// CheckStep refuses a step that is too short for the window.
func (s *Sliding) CheckStep(step int64) error {
	if s.Width/step > sql.MaxWindowSteps {
		return sql.Errorf(sql.ProgramLimitExceeded, "a sliding window can have at most %d steps", sql.MaxWindowSteps).WithHint("Use a longer step.")
	}
	return nil
}

// takeClock makes the comparisons with now() in Outputs and Having read each group's clock. It returns the columns of a group.
func (v *View) takeClock(groups []Var) []Var {
	readers := append(placesOf(v.Outputs), &v.Having)
	for _, place := range readers {
		*place = withTurns(*place)
	}
	if !slices.ContainsFunc(readers, func(place *expr.Expr) bool { return readsAny(*place, []Var{clock}) }) {
		return groups
	}
	v.Calls = append(slices.Clip(v.Calls), aggregate.ClockCall())
	return append(groups, clock)
}

// findTurns returns the turns in some expressions.
func findTurns(places []*expr.Expr) (turns []expr.Expr) {
	for _, place := range places {
		expr.Walk(*place, func(node expr.Expr) bool {
			if at, ok := node.(*turn); ok {
				turns = withNew(turns, at)
			}
			return true
		})
	}
	return turns
}

// lifted is what mentions now() under a node, and is left to be computed above it.
type lifted struct {
	conditions []expr.Expr
	vars       []Var
	values     []expr.Expr
}

func (l *lifted) apply(e expr.Expr) expr.Expr { return substitute(e, l.vars, l.values) }

func (l *lifted) reads(v Var) bool {
	return readsAny(expr.And(l.conditions...), []Var{v}) ||
		slices.ContainsFunc(l.values, func(e expr.Expr) bool { return readsAny(e, []Var{v}) })
}

// take moves the conditions that mention now() into l, and returns the others.
func (l *lifted) take(conditions []expr.Expr) []expr.Expr {
	timed, others := partition(expr.Conjuncts(expr.And(conditions...)), mentionsNow)
	if len(timed) == 0 {
		return conditions
	}
	l.conditions = append(l.conditions, timed...)
	return others
}

// lift takes out of a tree whatever mentions now(), so that the rest follows from the rows alone.
func (b *binder) lift(node Node) (l lifted, err error) {
	if union, ok := node.(*Append); ok {
		return b.liftUnion(union)
	}
	join, _ := node.(*Join)
	isOuter := join != nil && join.Kind != Inner
	for i, input := range node.Inputs() {
		below, err := b.lift(*input)
		if err != nil {
			return l, err
		}
		if isOuter && i > 0 && len(below.conditions)+len(below.vars) > 0 {
			return l, errTimedOuterJoin()
		}
		l = lifted{append(l.conditions, below.conditions...), append(l.vars, below.vars...), append(l.values, below.values...)}
	}
	for _, place := range exprPlaces(node) {
		nodes := 0
		if *place = l.apply(*place); len(l.vars) > 0 && expr.Contains(*place, func(expr.Expr) bool { nodes++; return nodes > maxLoweredNodes }) {
			return l, sql.Errorf(sql.ProgramLimitExceeded, "an expression with now() is too complex")
		}
		if isOuter && mentionsNow(*place) {
			return l, errTimedOuterJoin()
		}
	}
	switch node := node.(type) {
	case *Filter:
		node.Conditions = l.take(node.Conditions)
	case *Join:
		node.Conditions = l.take(node.Conditions)
	case *Project:
		for i, e := range node.Exprs {
			if mentionsNow(e) {
				l.vars, l.values, node.Exprs[i] = append(l.vars, node.Vars[i]), append(l.values, e), expr.Null(e.Type())
			}
		}
	}
	for _, input := range node.Inputs() {
		read, _ := partition((*input).Output(), l.reads)
		yield(node, read...)
	}
	return l, nil
}

func errTimedOuterJoin() error {
	return sql.Unsupported("now() in the condition or on the optional side of an outer join in a materialized view").
		WithHint("Make the sliding window a materialized view of its own, and join that.")
}

// liftUnion gives a union a column for each that a branch's lifted expressions read, and one that tells its rows from the others.
func (b *binder) liftUnion(union *Append) (l lifted, err error) {
	width := len(union.Columns)
	for i := range union.Branches {
		below, err := b.lift(union.Branches[i].Node)
		if err != nil {
			return l, err
		}
		if len(below.conditions)+len(below.vars) == 0 {
			continue
		}
		read, _ := partition(union.Branches[i].Node.Output(), below.reads)
		var columns []expr.Expr
		for _, v := range read {
			columns = append(columns, b.widenUnion(union, i, v.Ref()))
		}
		isOther := expr.IsNull(b.widenUnion(union, i, expr.Bool(true)), false)
		if len(below.conditions) > 0 {
			l.conditions = append(l.conditions, expr.Or(isOther, substitute(expr.And(below.conditions...), read, columns)))
		}
		for c, v := range union.Branches[i].Reads[:width] {
			if at := Position(below.vars, v.ID); at >= 0 {
				column := union.Columns[c]
				value := &expr.Case{Args: []expr.Expr{isOther, l.apply(column.Ref()), substitute(below.values[at], read, columns)}, T: column.Type}
				// The first value for a column is the one that counts.
				l.vars, l.values = slices.Insert(l.vars, 0, column), slices.Insert(l.values, 0, expr.Expr(value))
			}
		}
	}
	return l, nil
}

// widenUnion adds a column that has a value in one branch and NULL in the others.
func (b *binder) widenUnion(union *Append, branch int, value expr.Expr) expr.Expr {
	for i, old := range union.Branches {
		own := value
		if i != branch {
			own = expr.Null(value.Type())
		}
		node, added := b.project(old.Node, []expr.Expr{own})
		union.Branches[i] = Branch{node, slices.Concat(old.Reads, added)}
	}
	column := b.newVar("", value.Type())
	yield(union, column)
	return column.Ref()
}

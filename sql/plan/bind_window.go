package plan

import (
	"maps"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// windowFunctions has the overloads of the functions that need OVER.
var windowFunctions = func() map[string][]expr.Signature {
	functions := map[string][]expr.Signature{}
	for _, text := range []string{
		"row_number() int8", "rank() int8", "dense_rank() int8", "percent_rank() float8", "cume_dist() float8", "ntile(int4) int4",
		"lag(anyelement) anyelement", "lag(anyelement, int4) anyelement", "lag(anycompatible, int4, anycompatible) anycompatible",
		"lead(anyelement) anyelement", "lead(anyelement, int4) anyelement", "lead(anycompatible, int4, anycompatible) anycompatible",
		"first_value(anyelement) anyelement", "last_value(anyelement) anyelement", "nth_value(anyelement, int4) anyelement",
	} {
		signature := expr.MustParseSignature(text)
		functions[signature.Name] = append(functions[signature.Name], signature)
	}
	return functions
}()

// WindowSignatures returns the overloads of the window functions, by name.
func WindowSignatures() (all []expr.Signature) {
	for _, name := range slices.Sorted(maps.Keys(windowFunctions)) {
		all = append(all, windowFunctions[name]...)
	}
	return all
}

// A window holds the calls that share a partitioning and an order.
type window struct {
	// keys has the partition's expressions, and then those of the order.
	keys      []aggregate.Order
	partition int
	calls     []*WindowCall
}

func (s *selection) isWindow(id int) bool {
	return s != nil && slices.ContainsFunc(s.windows, func(w *window) bool {
		return slices.ContainsFunc(w.calls, func(call *WindowCall) bool { return call.Var.ID == id })
	})
}

func (s *selection) windowPlaces() (places []*expr.Expr) {
	for _, w := range s.windows {
		for i := range w.keys {
			places = append(places, &w.keys[i].Expr)
		}
		for _, call := range w.calls {
			places = append(places, call.places()...)
		}
	}
	return places
}

func (s *selection) windowAggregates() (calls []*aggregate.Call) {
	for _, w := range s.windows {
		for _, call := range w.calls {
			if call.Aggregate != nil {
				calls = append(calls, call.Aggregate)
			}
		}
	}
	return calls
}

func (b *binder) bindWindowCall(call *ast.Call, args []expr.Expr, sc *scope) (expr.Expr, error) {
	bound, err := b.resolveWindowCall(call, args, sc)
	if err != nil {
		return nil, err
	}
	s := sc.selection
	if s == nil || sc.clause != inSelect {
		return nil, sql.Errorf(sql.WindowingError, "window functions are not allowed in %s", sc.clause)
	}
	for _, arg := range args {
		if err := b.refuse(arg, s.isWindow, sql.WindowingError, "window function calls cannot be nested"); err != nil {
			return nil, err
		}
		if containsSet(arg) {
			return nil, b.nestedSet("window function calls cannot contain set-returning function calls")
		}
	}
	w, frame, err := b.bindWindow(call.Over, s.definitions, sc)
	if err != nil {
		return nil, err
	}
	bound.Frame = frame
	return b.mention(s.addWindowCall(w, bound), call.Position()), nil
}

// addWindowCall returns the column of call, or of an equal call made before.
func (s *selection) addWindowCall(w *window, call *WindowCall) Var {
	if at := slices.IndexFunc(s.windows, func(known *window) bool {
		return known.partition == w.partition && slices.EqualFunc(known.keys, w.keys, sameOrder)
	}); at >= 0 {
		w = s.windows[at]
	} else {
		s.windows = append(s.windows, w)
	}
	for _, known := range w.calls {
		a, b := known.Frame, call.Frame
		if known.Name == call.Name && a.Unit == b.Unit && a.Start.Kind == b.Start.Kind && a.End.Kind == b.End.Kind && a.Exclude == b.Exclude &&
			slices.EqualFunc(valuesAt(known.places()), valuesAt(call.places()), expr.Equal) {
			return known.Var
		}
	}
	w.calls = append(w.calls, call)
	return call.Var
}

func (b *binder) resolveWindowCall(call *ast.Call, args []expr.Expr, sc *scope) (*WindowCall, error) {
	bound := &WindowCall{Name: call.Name}
	if overloads := windowFunctions[call.Name]; overloads != nil {
		chosen, err := b.typer.Resolve(call.Name, overloads, args)
		if err != nil {
			return nil, err
		}
		bound.Args, bound.Var = chosen.Args, b.newVar(call.Name, chosen.Result)
	} else {
		var err error
		if bound.Aggregate, err = b.resolveAggregate(call, args, sc); err != nil {
			return nil, err
		}
		bound.Var = b.newVar(call.Name, bound.Aggregate.Type)
	}
	switch {
	case call.Over == nil:
		return nil, sql.Errorf(sql.WrongObjectType, "window function %s requires an OVER clause", call.Name)
	case call.WithinGroup:
		return nil, sql.Errorf(sql.FeatureNotSupported, "OVER is not supported for ordered-set aggregate %s", call.Name)
	case call.Distinct:
		return nil, sql.Errorf(sql.FeatureNotSupported, "DISTINCT is not implemented for window functions")
	case len(call.OrderBy) > 0:
		return nil, sql.Errorf(sql.FeatureNotSupported, "aggregate ORDER BY is not implemented for window functions")
	case call.Filter != nil && bound.Aggregate == nil:
		return nil, sql.Errorf(sql.FeatureNotSupported, "FILTER is not implemented for non-aggregate window functions")
	}
	return bound, nil
}

// checkWindowDefinitions finds the errors in windows that nothing uses.
func (b *binder) checkWindowDefinitions(s *selection) error {
	for i, definition := range s.definitions {
		if slices.ContainsFunc(s.definitions[:i], func(w *ast.Window) bool { return w.Name == definition.Name }) {
			return sql.Errorf(sql.WindowingError, "window \"%s\" is already defined", definition.Name).At(definition.Position())
		}
		if _, _, err := b.bindWindow(definition, s.definitions[:i], s.scope); err != nil {
			return err
		}
	}
	return nil
}

// inherit returns w with the clauses of the definition that it builds on.
func inherit(w *ast.Window, definitions []*ast.Window) (*ast.Window, error) {
	if w.Base == "" {
		return w, nil
	}
	at := slices.IndexFunc(definitions, func(definition *ast.Window) bool { return definition.Name == w.Base })
	if at < 0 {
		return nil, sql.Errorf(sql.UndefinedObject, "window \"%s\" does not exist", w.Base).At(w.Position())
	}
	base, err := inherit(definitions[at], definitions[:at])
	switch {
	case err != nil || w.Bare:
		return base, err
	case len(w.PartitionBy) > 0:
		return nil, sql.Errorf(sql.WindowingError, "cannot override PARTITION BY clause of window \"%s\"", w.Base).At(w.Position())
	case len(w.OrderBy) > 0 && len(base.OrderBy) > 0:
		return nil, sql.Errorf(sql.WindowingError, "cannot override ORDER BY clause of window \"%s\"", w.Base).At(w.Position())
	case base.Frame != nil:
		err := sql.Errorf(sql.WindowingError, "cannot copy window \"%s\" because it has a frame clause", w.Base).At(w.Position())
		if w.Name == "" && len(w.OrderBy) == 0 && w.Frame == nil {
			err = err.WithHint("Omit the parentheses in this OVER clause.")
		}
		return nil, err
	}
	return &ast.Window{Pos: w.Pos, PartitionBy: base.PartitionBy, OrderBy: slices.Concat(base.OrderBy, w.OrderBy), Frame: w.Frame}, nil
}

func (b *binder) bindWindow(written *ast.Window, definitions []*ast.Window, sc *scope) (w *window, frame Frame, err error) {
	defer sc.enter(inWindow)()
	if written, err = inherit(written, definitions); err != nil {
		return nil, frame, err
	}
	order, err := b.bindOrders(written.OrderBy, sc)
	if err != nil {
		return nil, frame, err
	}
	w = &window{partition: len(written.PartitionBy)}
	for _, item := range written.PartitionBy {
		value, err := b.bindExpr(item, sc)
		if err == nil {
			err = b.comparable(&value, forEquality)
		}
		if err != nil {
			return nil, frame, locate(err, item)
		}
		w.keys = append(w.keys, aggregate.Order{Expr: value})
	}
	w.keys = append(w.keys, order...)
	frame, err = b.bindFrame(written.Frame, order, sc)
	return w, frame, sql.Locate(err, written.Position())
}

func (b *binder) bindFrame(written *ast.Frame, order []aggregate.Order, sc *scope) (frame Frame, err error) {
	if written == nil {
		return Frame{Unit: ast.FrameRange, Start: FrameBound{Kind: ast.UnboundedPreceding}, End: FrameBound{Kind: ast.CurrentRow}}, nil
	}
	if written.Unit == ast.FrameGroups && len(order) == 0 {
		return frame, sql.Errorf(sql.WindowingError, "GROUPS mode requires an ORDER BY clause")
	}
	frame = Frame{Unit: written.Unit, Exclude: written.Exclude}
	if frame.Start, err = b.bindFrameBound(written.Start, written.Unit, order, sc); err != nil {
		return frame, err
	}
	frame.End, err = b.bindFrameBound(written.End, written.Unit, order, sc)
	return frame, err
}

func (b *binder) bindFrameBound(written ast.Bound, unit ast.FrameUnit, order []aggregate.Order, sc *scope) (bound FrameBound, err error) {
	bound.Kind = written.Kind
	word := [...]string{ast.FrameRange: "RANGE", ast.FrameRows: "ROWS", ast.FrameGroups: "GROUPS"}[unit]
	if unit != ast.FrameRange || written.Offset == nil {
		bound.Offset, err = b.bindConstant(written.Offset, sc, word, "window "+word, types.Int8.Type())
		return bound, err
	}
	if len(order) != 1 {
		return bound, sql.Errorf(sql.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
	}
	if bound.Offset, err = b.bindConstant(written.Offset, sc, word, "window "+word, types.Type{}); err != nil {
		return bound, err
	}
	return bound, locate(b.bindRangeEdge(&bound, order[0]), written.Offset)
}

// rangeTypes gives for each kind of sort key the kind of its offsets, and the
// kind in which the two are added, so that the sum neither overflows nor wraps.
var rangeTypes = map[types.Kind]struct{ offset, sum types.Kind }{
	types.Int2: {types.Int8, types.Numeric}, types.Int4: {types.Int8, types.Numeric}, types.Int8: {types.Int8, types.Numeric},
	types.Numeric: {types.Numeric, types.Numeric}, types.Float4: {types.Float8, types.Float8}, types.Float8: {types.Float8, types.Float8},
	types.Date: {types.Interval, types.Timestamp}, types.Timestamp: {types.Interval, types.Timestamp},
	types.Timestamptz: {types.Interval, types.Timestamptz},
	types.Time:        {types.Interval, types.Interval}, types.Interval: {types.Interval, types.Interval},
}

func (b *binder) bindRangeEdge(bound *FrameBound, key aggregate.Order) (err error) {
	const unsupported = "RANGE with offset PRECEDING/FOLLOWING is not supported for column type %s"
	keyType, offsetType := key.Expr.Type().Plain(), bound.Offset.Type().Plain()
	kinds, ok := rangeTypes[keyType.Kind]
	if !ok || keyType.Array {
		return sql.Errorf(sql.FeatureNotSupported, unsupported, keyType)
	}
	if !expr.CanCoerce(offsetType, kinds.offset.Type(), expr.Implicit) {
		return sql.Errorf(sql.FeatureNotSupported, unsupported+" and offset type %s", keyType, offsetType).
			WithHint("Cast the offset value to an appropriate type.")
	}
	if bound.Offset, err = b.typer.Coerce(bound.Offset, kinds.offset.Type(), expr.Implicit); err != nil {
		return err
	}
	if keyType.Is(types.Time) {
		bound.Offset = expr.TimePart(bound.Offset)
	}
	if bound.Key, err = b.typer.Coerce(key.Expr, kinds.sum.Type(), expr.Explicit); err != nil {
		return err
	}
	operator := "+"
	if (bound.Kind == ast.Preceding) != key.Descending {
		operator = "-"
	}
	bound.Edge, err = b.typer.Operator(operator, bound.Key, bound.Offset)
	return err
}

// addWindows computes the window functions of s on top of node.
func (b *binder) addWindows(s *selection, node Node) Node {
	for _, w := range slices.Backward(s.windows) {
		values := make([]expr.Expr, len(w.keys))
		for i, key := range w.keys {
			values[i] = key.Expr
		}
		var vars []Var
		node, vars = b.project(b.expandSets(node, placesOf(values)), values)
		keys := make([]SortKey, len(vars))
		for i, key := range w.keys {
			keys[i] = SortKey{vars[i], key.Descending, key.NullsFirst}
		}
		if len(keys) > 0 {
			node = &Sort{Unary: over(node), Keys: keys}
		}
		window := &Window{Unary: over(node), Partition: keys[:w.partition], Order: keys[w.partition:], Calls: w.calls}
		for _, call := range w.calls {
			window.Columns = append(window.Columns, call.Var)
		}
		node = window
	}
	return node
}

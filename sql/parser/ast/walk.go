package ast

// Walk calls visit for node and, if that returns true, for each node below it,
// in the order written. It covers expressions, items of FROM, queries (with
// their bodies, windows and common tables), INSERT, UPDATE and DELETE, and the
// statement inside COPY, EXPLAIN, PREPARE, DECLARE and CREATE .. AS. It does
// not visit the cells of LiteralRows. A nil node is skipped.
func Walk(node Node, visit func(Node) bool) { walker(visit).node(node) }

type walker func(Node) bool

func (w walker) node(node Node) {
	if node == nil || !w(node) {
		return
	}
	if e, ok := node.(Expr); ok {
		w.operands(e)
	} else {
		w.clauses(node)
	}
}

func (w walker) operands(e Expr) {
	switch e := e.(type) {
	case *Operator:
		w.exprs(e.Left, e.Right)
	case *And:
		w.exprs(e.Args...)
	case *Or:
		w.exprs(e.Args...)
	case *Not:
		w.node(e.Arg)
	case *Is:
		w.node(e.Arg)
	case *IsDistinct:
		w.exprs(e.Left, e.Right)
	case *Between:
		w.exprs(e.Arg, e.Low, e.High)
	case *In:
		w.node(e.Arg)
		w.exprs(e.List...)
	case *Quantified:
		w.exprs(e.Left, e.Array)
		optional(w, e.Query)
	case *Subquery:
		w.node(e.Query)
	case *Case:
		w.node(e.Arg)
		for _, when := range e.Whens {
			w.exprs(when.Condition, when.Result)
		}
		w.node(e.Else)
	case *Cast:
		w.node(e.Arg)
	case *Collate:
		w.node(e.Arg)
	case *Call:
		w.exprs(e.Args...)
		w.order(e.OrderBy)
		w.node(e.Filter)
		optional(w, e.Over)
	case *Array:
		w.exprs(e.Elements...)
	case *Row:
		w.exprs(e.Fields...)
	case *Subscript:
		w.exprs(e.Arg, e.Index)
	case *Slice:
		w.exprs(e.Arg, e.Low, e.High)
	case *Field:
		w.node(e.Arg)
	case *GroupingSet:
		w.exprs(e.Items...)
	}
}

func (w walker) clauses(node Node) {
	switch n := node.(type) {
	case *Select:
		optional(w, n.With)
		w.node(n.Body)
		w.order(n.OrderBy)
		w.exprs(n.Limit, n.Offset)
	case *With:
		each(w, n.Queries)
	case *CommonTable:
		w.node(n.Query)
	case *SelectCore:
		w.exprs(n.DistinctOn...)
		w.targets(n.Targets)
		each(w, n.From)
		w.node(n.Where)
		w.exprs(n.GroupBy...)
		w.node(n.Having)
		each(w, n.Windows)
	case *Values:
		for _, row := range n.Rows {
			w.exprs(row...)
		}
	case *SetOperation:
		w.node(n.Left)
		w.node(n.Right)
	case *Window:
		w.exprs(n.PartitionBy...)
		w.order(n.OrderBy)
		if n.Frame != nil {
			w.exprs(n.Frame.Start.Offset, n.Frame.End.Offset)
		}
	case *DerivedTable:
		w.node(n.Query)
	case *FunctionTable:
		each(w, n.Calls)
	case *Join:
		w.node(n.Left)
		w.node(n.Right)
		w.node(n.On)
	default:
		w.statement(node)
	}
}

func (w walker) statement(node Node) {
	switch n := node.(type) {
	case *Insert:
		optional(w, n.With)
		w.node(n.Table)
		optional(w, n.Query)
		optional(w, n.OnConflict)
		w.targets(n.Returning)
	case *OnConflict:
		for _, element := range n.Target {
			if element.Expr != nil {
				w.node(element.Expr.Expr)
			}
		}
		w.node(n.TargetWhere)
		w.assignments(n.Set)
		w.node(n.Where)
	case *Update:
		optional(w, n.With)
		w.node(n.Table)
		w.assignments(n.Set)
		each(w, n.From)
		w.node(n.Where)
		w.targets(n.Returning)
	case *Delete:
		optional(w, n.With)
		w.node(n.Table)
		each(w, n.Using)
		w.node(n.Where)
		w.targets(n.Returning)
	case *Copy:
		w.node(n.Query)
		w.node(n.Where)
	case *Explain:
		w.node(n.Statement)
	case *Prepare:
		w.node(n.Statement)
	case *Execute:
		w.exprs(n.Args...)
	case *CallProcedure:
		w.exprs(n.Args...)
	case *Subscribe:
		w.node(n.Query)
	case *DeclareCursor:
		w.node(n.Query)
	case *CreateTableAs:
		w.node(n.Query)
	case *CreateView:
		w.node(n.Query)
	}
}

func (w walker) exprs(exprs ...Expr) { each(w, exprs) }

func (w walker) order(items []Order) {
	for _, item := range items {
		w.node(item.Expr)
	}
}

func (w walker) targets(targets []Target) {
	for _, target := range targets {
		w.node(target.Expr)
	}
}

func (w walker) assignments(assignments []Assignment) {
	for _, assignment := range assignments {
		w.node(assignment.Value)
	}
}

func each[N Node](w walker, nodes []N) {
	for _, node := range nodes {
		w.node(node)
	}
}

// optional keeps a nil pointer from becoming a Node that is not nil.
func optional[T any, P interface {
	*T
	Node
}](w walker, node P) {
	if node != nil {
		w.node(node)
	}
}

// Start returns the position of the leftmost token of e, at which PostgreSQL
// points for an error about the expression as a whole.
func Start(e Expr) int {
	start := e.Position()
	Walk(e, func(node Node) bool {
		start = min(start, node.Position())
		_, isExpr := node.(Expr)
		return isExpr
	})
	return start
}

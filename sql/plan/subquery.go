package plan

import (
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A SubqueryKind says what value a subquery makes of its rows.
type SubqueryKind uint8

// The kinds of subquery. ALL is the negation of ANY with the test negated.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	ArraySubquery
	AnySubquery
)

// A Subquery is an expression that runs a plan. Only package exec can evaluate it.
type Subquery struct {
	Plan *Subplan
	// Args give the values of Plan.Outer, and then those of Plan.Operands.
	Args []expr.Expr
}

// A Subplan is the part of a Subquery that all its rewritten copies share.
type Subplan struct {
	Branch
	Kind SubqueryKind
	// Number tells it from the statement's others in EXPLAIN.
	Number int
	// Outer lists what it reads of enclosing queries.
	Outer []Var

	// Test compares the Operands of ANY with a row. If it is only equalities,
	// OperandKeys and RowKeys have their two sides.
	Operands             []Var
	Test                 expr.Expr
	OperandKeys, RowKeys []expr.Expr

	result     types.Type
	volatility expr.Volatility
	optimized  bool
}

func (p *Subplan) String() string { return fmt.Sprintf("SubPlan %d", p.Number) }

// Type implements expr.Expr.
func (s *Subquery) Type() types.Type { return s.Plan.result }

// Children implements expr.Expr.
func (s *Subquery) Children() []expr.Expr { return s.Args }

// WithChildren implements expr.Expr.
func (s *Subquery) WithChildren(args []expr.Expr) expr.Expr { return &Subquery{s.Plan, args} }

// Same implements expr.Expr.
func (s *Subquery) Same(other expr.Expr) bool {
	o, ok := other.(*Subquery)
	return ok && o.Plan == s.Plan
}

// Volatility is at least Stable, since the data changes between statements.
func (s *Subquery) Volatility() expr.Volatility { return s.Plan.volatility }

// Evaluator implements expr.Expr.
func (s *Subquery) Evaluator(*expr.Env) expr.Evaluator {
	return expr.EvaluatorFunc(func(*types.Batch) (*types.Vector, error) {
		return nil, sql.Unsupported("a subquery in this context")
	})
}

func (s *Subquery) String() string {
	name := "(" + s.Plan.String() + ")"
	if s.Plan.Kind == AnySubquery {
		return fmt.Sprintf("ANY(%s FROM %s)", substitute(s.Plan.Test, s.Plan.Operands, s.Args[len(s.Plan.Outer):]), name)
	}
	return [...]string{ScalarSubquery: "", ExistsSubquery: "EXISTS", ArraySubquery: "ARRAY"}[s.Plan.Kind] + name
}

func containsSubquery(e expr.Expr) bool {
	return expr.Contains(e, func(node expr.Expr) bool {
		_, ok := node.(*Subquery)
		return ok
	})
}

func (b *binder) newSubquery(kind SubqueryKind, rows Branch, result types.Type) *Subquery {
	outer, volatility := inspect(rows.Node)
	sub := &Subplan{Branch: rows, Kind: kind, Number: len(b.subplans) + 1, Outer: outer, result: result, volatility: max(volatility, expr.Stable)}
	b.subplans = append(b.subplans, sub)
	return &Subquery{sub, refs(outer)}
}

// bindRows binds a query that is part of an expression.
func (b *binder) bindRows(written *ast.Select, sc *scope) (Branch, error) {
	if sc.standsAlone {
		return Branch{}, sql.Errorf(sql.FeatureNotSupported, "cannot use subquery in %s", singular(sc.clause))
	}
	q, err := b.bindQuery(written, sc)
	if err != nil {
		return Branch{}, err
	}
	return b.branch(q)
}

// singular turns a clause's name such as "check constraints" into "check constraint".
func singular(clause string) string {
	if n := len(clause) - 1; n > 0 && clause[n] == 's' {
		return clause[:n]
	}
	return clause
}

func (b *binder) bindSubquery(e *ast.Subquery, sc *scope) (expr.Expr, error) {
	rows, err := b.bindRows(e.Query, sc)
	switch {
	case err != nil:
		return nil, err
	case e.Kind == ast.ExistsSubquery:
		return b.newSubquery(ExistsSubquery, Branch{Node: rows.Node}, types.Bool.Type()), nil
	case len(rows.Reads) != 1:
		return nil, sql.Errorf(sql.SyntaxError, "subquery must return only one column")
	case e.Kind == ast.ScalarSubquery:
		return b.newSubquery(ScalarSubquery, rows, rows.Reads[0].Type), nil
	}
	array, err := expr.ArrayOf(rows.Reads[0].Type)
	return b.newSubquery(ArraySubquery, rows, array), err
}

// bindSides binds the operands and the rows of a comparison with a query.
func (b *binder) bindSides(left ast.Expr, right *ast.Select, sc *scope) (operands []expr.Expr, rows Branch, err error) {
	if rows, err = b.bindRows(right, sc); err != nil {
		return nil, rows, err
	}
	if row, ok := left.(*ast.Row); ok {
		operands, err = b.bindList(row.Fields, sc)
	} else {
		operands, err = b.bindExprs([]ast.Expr{left}, sc)
	}
	switch {
	case err != nil:
	case len(rows.Reads) > len(operands):
		err = sql.Errorf(sql.SyntaxError, "subquery has too many columns")
	case len(rows.Reads) < len(operands):
		err = sql.Errorf(sql.SyntaxError, "subquery has too few columns")
	}
	return operands, rows, err
}

func (b *binder) compareLists(operator string, left, right []expr.Expr) (test expr.Expr, err error) {
	if len(left) == 1 {
		test, err = b.typer.Operator(operator, left[0], right[0])
	} else {
		test, err = b.typer.Operator(operator, expr.NewRow(left, nil), expr.NewRow(right, nil))
	}
	if err == nil && !test.Type().Is(types.Bool) {
		return nil, sql.Errorf(sql.DatatypeMismatch, "row comparison operator must yield type boolean, not type %s", test.Type().Plain())
	}
	return test, err
}

// bindRowComparison binds (a, b) = (SELECT x, y) as (SELECT (a, b) = (x, y)).
func (b *binder) bindRowComparison(e *ast.Operator, sub *ast.Subquery, sc *scope) (expr.Expr, error) {
	operands, rows, err := b.bindSides(e.Left, sub.Query, sc)
	if err != nil {
		return nil, err
	}
	test, err := b.compareLists(e.Name, operands, refs(rows.Reads))
	if err != nil {
		return nil, err
	}
	rows.Node, rows.Reads = b.project(rows.Node, []expr.Expr{test})
	return b.newSubquery(ScalarSubquery, rows, test.Type()), nil
}

// bindAny binds a comparison with ANY or ALL of a query's rows.
func (b *binder) bindAny(e *ast.Quantified, sc *scope) (expr.Expr, error) {
	operands, rows, err := b.bindSides(e.Left, e.Query, sc)
	if err != nil {
		return nil, err
	}
	sub := b.newSubquery(AnySubquery, rows, types.Bool.Type())
	p := sub.Plan
	for i, operand := range operands {
		// A literal stays in the test, where it takes the type of its column.
		if !isUntyped(operand) {
			v := b.newVar("", operand.Type())
			p.Operands, sub.Args, operands[i] = append(p.Operands, v), append(sub.Args, operand), v.Ref()
		}
	}
	if p.Test, err = b.compareLists(e.Operator, operands, refs(rows.Reads)); err != nil {
		return nil, err
	}
	if e.All && e.Operator == "<>" {
		p.Test, err = b.compareLists("=", operands, refs(rows.Reads))
	} else if e.All {
		p.Test = expr.Not(p.Test)
	}
	p.findKeys()
	if e.All {
		return expr.Not(sub), err
	}
	return sub, err
}

func (p *Subplan) findKeys() {
	for _, term := range expr.Conjuncts(p.Test) {
		operator, left, right, ok := expr.AsComparison(term)
		if !ok || operator != "=" || slices.ContainsFunc([]expr.Expr{left, right}, containsSubquery) {
			p.OperandKeys, p.RowKeys = nil, nil
			return
		}
		p.OperandKeys, p.RowKeys = append(p.OperandKeys, left), append(p.RowKeys, right)
	}
}

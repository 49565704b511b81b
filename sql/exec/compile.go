package exec

import (
	"fmt"
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
)

// A compiler turns plan nodes into operators.
type compiler struct {
	run *run
	// frames are those of the enclosing subqueries, outermost first.
	frames []*frame
	// used lists the frames that the operators compiled so far read.
	used []*frame

	scans      []*scan
	subplans   map[subplanKey]*subplan
	ctes       map[*plan.CTE]*spool
	recursions map[*plan.CTE]*recursion
	// volatile counts the expressions compiled so far that may not be computed twice.
	volatile int
	// meters is set for EXPLAIN ANALYZE.
	meters map[plan.Node]*plan.Actual
}

// operator returns an operator that yields node.Output().
func (c *compiler) operator(node plan.Node) operator { return c.metered(node, c.unmetered(node)) }

func (c *compiler) unmetered(node plan.Node) operator {
	switch node := node.(type) {
	case *plan.Values:
		return c.values(node)
	case *plan.Scan:
		return c.scan(node)
	case *plan.Filter:
		return c.filter(node)
	case *plan.Barrier:
		return c.evenIfMetered(c.barrier(node), node.Columns)
	case *plan.Project:
		return c.project(node)
	case *plan.Expand:
		return c.expand(node)
	case *plan.Join:
		return c.join(node)
	case *plan.Apply:
		return c.apply(node)
	case *plan.Aggregate:
		return c.aggregate(node)
	case *plan.Window:
		return c.window(node)
	case *plan.Sort:
		return c.sort(node)
	case *plan.Limit:
		return c.limit(node)
	case *plan.Distinct:
		return c.distinct(node)
	case *plan.Append:
		return c.append(node)
	case *plan.SetOperation:
		return c.setOperation(node)
	case *plan.With:
		return c.with(node)
	case *plan.CTEScan:
		return c.cteScan(node)
	case *plan.Recursion:
		return c.recursion(node)
	case *plan.WorkScan:
		return c.workScan(node)
	case *plan.Modify:
		if node.Input == nil {
			return c.modify(node, nil)
		}
		return c.modify(node, c.branch(plan.Branch{Node: node.Input, Reads: node.Reads}))
	}
	panic(fmt.Sprintf("exec: no operator for %T", node))
}

// branch returns an operator that yields branch.Reads.
func (c *compiler) branch(branch plan.Branch) operator {
	input, layout := c.operator(branch.Node), branch.Node.Output()
	if slices.EqualFunc(layout, branch.Reads, func(a, b plan.Var) bool { return a.ID == b.ID }) {
		return input
	}
	return &project{operator: input, output: newPicker(layout, branch.Reads)}
}

// compile returns an evaluator of e for batches that have the columns in layout.
func (c *compiler) compile(e expr.Expr, layout []plan.Var) expr.Evaluator {
	if e == nil {
		return nil
	}
	return expr.Compile(c.resolve(e, layout), c.run.env)
}

// resolve makes e read columns by their position in layout, or else from the
// enclosing query that has them.
func (c *compiler) resolve(e expr.Expr, layout []plan.Var) expr.Expr {
	return expr.Rewrite(e, func(node expr.Expr) expr.Expr {
		if expr.OwnVolatility(node) == expr.Volatile {
			c.volatile++
		}
		switch node := node.(type) {
		case *expr.Column:
			if at := plan.Position(layout, node.Index); at >= 0 {
				return &expr.Column{Index: at, T: node.T, Name: node.Name}
			}
			return c.outerColumn(node)
		case *plan.Subquery:
			return c.subquery(node, layout)
		}
		return nil
	})
}

func (c *compiler) resolveAll(list []expr.Expr, layout []plan.Var) []expr.Expr {
	resolved := make([]expr.Expr, len(list))
	for i, e := range list {
		resolved[i] = c.resolve(e, layout)
	}
	return resolved
}

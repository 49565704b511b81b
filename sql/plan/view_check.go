package plan

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
)

const whenReading = "Leave it out of the view, and use it in the query that reads the view."

// checkInput collects the sources under node, and refuses what cannot follow their changes.
func (v *View) checkInput(node Node) error {
	switch node := node.(type) {
	case *Scan:
		return v.addSource(node.Relation)
	case *Barrier:
		return v.checkInput(node.Input) // See checkPolicies.
	case *Filter, *Project, *Join, *Append:
	default:
		return unmaintainable(node)
	}
	for _, input := range node.Inputs() {
		if err := v.checkInput(*input); err != nil {
			return err
		}
	}
	switch node := node.(type) {
	case *Join:
		if err := checkJoin(node); err != nil {
			return err
		}
	case *Append:
		streamed := func(branch Branch) bool { return ReadsStream(branch.Node) }
		if ReadsStream(node) && len(slices.DeleteFunc(slices.Clone(node.Branches), streamed)) > 0 {
			return sql.Unsupported("a union of a stream and a table in a materialized view").
				WithHint("Make a view of each, and take their union when reading.")
		}
	}
	for _, place := range exprPlaces(node) {
		if err := checkRepeatable(*place); err != nil {
			return err
		}
	}
	return nil
}

func (v *View) addSource(relation *catalog.Relation) error {
	switch {
	case relation.Kind == catalog.System:
		return sql.Unsupported("a materialized view on a system relation").WithHint("Use an ordinary view, or CREATE TABLE AS.")
	case relation.Kind == catalog.Sequence:
		return sql.Unsupported("a materialized view on a sequence")
	case slices.Contains(v.Sources, relation):
		return nil
	case relation.Kind == catalog.Stream:
		v.Streams = append(v.Streams, relation.ID)
	}
	v.Sources = append(v.Sources, relation)
	return nil
}

func checkJoin(join *Join) error {
	switch {
	case ReadsStream(join.Left) && ReadsStream(join.Right):
		return sql.Errorf(sql.FeatureNotSupported, "a materialized view cannot join two streams").
			WithDetail("A row of one would have to be kept for every later row of the other.").
			WithHint("Aggregate each stream in a view of its own, and join those views.")
	case join.Kind == Full:
		return sql.Unsupported("FULL JOIN in a materialized view").WithHint("%s", whenReading)
	case join.Kind == Left && ReadsStream(join.Right):
		return sql.Errorf(sql.FeatureNotSupported, "a stream cannot be on the optional side of an outer join in a materialized view").
			WithHint("Aggregate the stream in a view of its own, and join that view.")
	}
	return nil
}

func (v *View) checkAggregation() error {
	if len(v.Columns) == 0 {
		return sql.Unsupported("a materialized view with no columns")
	}
	if len(v.Streams) == 0 {
		return v.checkArrival()
	}
	if rowsLeave := v.Sliding != nil && len(v.Sliding.Leaves) > 0; v.Repeats && !v.subscribed && (!v.alerts || !rowsLeave) {
		return sql.Errorf(sql.FeatureNotSupported, "a view on a stream must aggregate its rows").
			WithDetail("A stream does not keep its rows, and this view would have to.").
			WithHint("Use GROUP BY, an aggregate function or DISTINCT. To keep every row, export the stream or use a table.")
	}
	for _, call := range v.Calls {
		if call.KeepsRows() {
			return sql.Errorf(sql.FeatureNotSupported, "a view on a stream cannot use %s, which keeps every value", call.Name).
				WithHint("%s", call.SketchHint())
		}
		if len(call.Order) > 0 {
			return sql.Unsupported("an aggregate with ORDER BY in a view on a stream").WithHint("Use arg_min or arg_max.")
		}
	}
	return nil
}

// checkArrival refuses firstval and lastval over the groups of a view, which have no write numbers.
func (v *View) checkArrival() error {
	onView := slices.ContainsFunc(v.Sources, func(source *catalog.Relation) bool { return source.Kind == catalog.MaterializedView })
	for _, call := range v.Calls {
		if onView && call.GoesByArrival() {
			return sql.Errorf(sql.FeatureNotSupported, "a view on a view cannot use %s", call.Name).
				WithDetail("The rows of a view have no order of arrival.").
				WithHint("Use arg_min or arg_max, by a column that gives the order.")
		}
	}
	return nil
}

// unmaintainable names the step of a query that a materialized view cannot have.
func unmaintainable(node Node) error {
	feature, hint := "a subquery", "Write it as a join, or use it in the query that reads the view."
	switch node := node.(type) {
	case *Values:
		feature, hint = "a row that comes from no relation", "Put it in a table, or use an ordinary view."
	case *Apply:
		feature = "LATERAL"
	case *SetOperation:
		feature, hint = "INTERSECT or EXCEPT", whenReading
	case *Sort:
		feature, hint = "ORDER BY", whenReading
	case *Limit:
		feature, hint = "LIMIT or OFFSET", whenReading
	case *Distinct:
		feature, hint = "DISTINCT ON, or DISTINCT in a subquery,", "Make the inner query a materialized view of its own, or use arg_min or arg_max."
	case *Aggregate:
		feature, hint = "a second level of grouping", "Make the inner query a materialized view of its own, and build this one on it."
		if len(node.Sets) > 1 || len(node.Groupings) > 0 {
			feature, hint = "GROUPING SETS, ROLLUP or CUBE", "Keep the finest groups in the view, and roll them up with combine when reading it."
		}
	case *Window:
		feature, hint = "a window function", whenReading
	case *Expand:
		feature, hint = "a set-returning function", whenReading
	case *With:
		feature, hint = "WITH", "Write it as a subquery in FROM."
	}
	return sql.Unsupported("%s in a materialized view", feature).WithHint("%s", hint)
}

// checkRepeatable refuses an expression whose value does not follow from its row alone.
func checkRepeatable(e expr.Expr) (err error) {
	if containsSubquery(e) {
		return unmaintainable(nil)
	}
	expr.Walk(e, func(node expr.Expr) bool {
		if err == nil && expr.OwnVolatility(node) > expr.Zoned {
			hint := "Give the stream or table a column with that as its default, such as DEFAULT now(), and use the column."
			if isNow(node) {
				hint = "Give the stream or table a column with DEFAULT now(), and use the column. " +
					"A view can also compare a time with now() plus or minus a constant, as in ts > now() - interval '1 minute'."
			} else if call, ok := node.(*expr.Call); ok && call.Func.Name == "visible" {
				hint = "Keep the label as a column of the view, and test it in a policy: CREATE POLICY ... USING (visible(label))."
			}
			err = sql.Errorf(sql.FeatureNotSupported, "a materialized view cannot use %s, whose value changes", node).WithHint("%s", hint)
		}
		return err == nil
	})
	return err
}

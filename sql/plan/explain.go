package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// Explain holds the options of EXPLAIN.
type Explain struct {
	Analyze, Verbose, Timing, Summary bool
	// Planning is how long the statement took to plan.
	Planning time.Duration
}

// Actual is what EXPLAIN ANALYZE measures of one node, over all its runs.
type Actual struct {
	Rows, Loops int64
	Time        time.Duration
}

func buildExplain(statement *ast.Explain, ctx *Context) (*Plan, error) {
	options, err := explainOptions(statement.Options)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	p, err := Build(statement.Statement, ctx)
	if err != nil {
		return nil, err
	}
	options.Planning = time.Since(start)
	p.Explain, p.ReturnsRows, p.Columns = options, true, []Column{{Name: "QUERY PLAN", Type: types.Text.Type()}}
	if !options.Analyze {
		p.Streams, p.Writes, p.Reads, p.Locks = nil, false, false, false
	}
	return p, nil
}

func explainOptions(options []ast.Option) (*Explain, error) {
	given := map[string]bool{}
	for _, option := range options {
		on, err := explainOption(option)
		if err != nil {
			return nil, sql.Locate(err, option.Position())
		}
		given[option.Name] = on
	}
	analyze := given["analyze"] || given["analyse"]
	if given["timing"] && !analyze {
		return nil, sql.Errorf(sql.InvalidParameterValue, "EXPLAIN option TIMING requires ANALYZE")
	}
	for _, name := range []string{"timing", "summary"} {
		if _, ok := given[name]; !ok {
			given[name] = analyze
		}
	}
	return &Explain{Analyze: analyze, Verbose: given["verbose"], Timing: given["timing"], Summary: given["summary"]}, nil
}

func explainOption(option ast.Option) (on bool, err error) {
	value := strings.ToLower(option.Value)
	on = !option.HasValue || value == "true" || value == "on" || value == "1"
	supported := slices.Contains([]string{"analyze", "analyse", "verbose", "timing", "summary"}, option.Name)
	switch {
	case option.Name == "format" && value == "text":
	case option.Name == "format" && slices.Contains([]string{"json", "xml", "yaml"}, value):
		err = sql.Unsupported("EXPLAIN in the format %s", strings.ToUpper(value))
	case option.Name == "format":
		err = sql.Errorf(sql.InvalidParameterValue, "unrecognized value for EXPLAIN option \"format\": \"%s\"", option.Value)
	case !supported && !slices.Contains([]string{"costs", "buffers", "wal", "settings", "memory", "generic_plan", "serialize"}, option.Name):
		err = sql.Errorf(sql.SyntaxError, "unrecognized EXPLAIN option \"%s\"", option.Name)
	case !on && value != "false" && value != "off" && value != "0":
		err = sql.Errorf(sql.SyntaxError, "%s requires a Boolean value", option.Name)
	case on && !supported:
		err = sql.Unsupported("the EXPLAIN option %s", strings.ToUpper(option.Name))
	}
	return on, err
}

// Describe returns the lines of EXPLAIN. actuals is nil unless the plan has run.
func (p *Plan) Describe(actuals map[Node]*Actual) []string {
	d := &describer{options: p.Explain, actuals: actuals, names: map[int]string{}}
	d.node(p.Root.Node, "", "")
	return d.lines
}

type describer struct {
	options *Explain
	actuals map[Node]*Actual
	lines   []string
	// names has the text of the computed Vars, which have no name of their own.
	names map[int]string
	shown []*Subplan
}

// node describes a tree, its first line after arrow.
func (d *describer) node(node Node, indent, arrow string) {
	before := d.lines
	inner := indent + strings.Repeat(" ", len(arrow)+2)
	// The inputs are described first, because they name what the node reads.
	d.lines = nil
	actuals := d.actuals
	if _, hides := node.(*Barrier); hides {
		d.actuals = nil
	}
	d.inputs(node, inner)
	d.actuals = actuals
	title, details := d.describe(node)
	if d.options.Verbose && len(node.Output()) > 0 {
		details = slices.Insert(details, 0, "Output: "+d.list(refs(node.Output())))
	}
	before = append(before, indent+arrow+title+d.actual(node))
	for _, detail := range details {
		before = append(before, inner+detail)
	}
	d.lines = append(before, d.lines...)
}

func (d *describer) inputs(node Node, indent string) {
	const arrow = "->  "
	inputs := node.Inputs()
	if with, ok := node.(*With); ok {
		for _, cte := range with.CTEs {
			d.lines = append(d.lines, indent+"CTE "+cte.Name)
			d.node(cte.Node, indent+"  ", arrow)
		}
		inputs = inputs[len(with.CTEs):]
	}
	for _, input := range inputs {
		d.node(*input, indent, arrow)
	}
	for _, place := range exprPlaces(node) {
		expr.Walk(*place, func(e expr.Expr) bool {
			if sub, ok := e.(*Subquery); ok && !slices.Contains(d.shown, sub.Plan) {
				d.shown, d.lines = append(d.shown, sub.Plan), append(d.lines, indent+sub.Plan.String())
				d.node(sub.Plan.Node, indent+"  ", arrow)
			}
			return true
		})
	}
}

func (d *describer) actual(node Node) string {
	switch actual := d.actuals[node]; {
	case d.actuals == nil:
		return ""
	case actual == nil || actual.Loops == 0:
		return " (never executed)"
	case d.options.Timing:
		return fmt.Sprintf(" (actual time=%s rows=%d loops=%d)", Milliseconds(actual.Time), actual.Rows, actual.Loops)
	default:
		return fmt.Sprintf(" (actual rows=%d loops=%d)", actual.Rows, actual.Loops)
	}
}

// Milliseconds returns a duration as EXPLAIN prints it.
func Milliseconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()*1000) }

// maxNameLength keeps the text of nested projections from doubling at each.
const maxNameLength = 200

func (d *describer) name(v Var, text string) {
	if len(text) <= maxNameLength {
		d.names[v.ID] = text
	}
}

func (d *describer) text(e expr.Expr) string {
	return expr.Rewrite(e, func(node expr.Expr) expr.Expr {
		if column, ok := node.(*expr.Column); ok && d.names[column.Index] != "" {
			return &expr.Column{T: column.T, Name: d.names[column.Index]}
		}
		return nil
	}).String()
}

func (d *describer) list(list []expr.Expr) string {
	texts := make([]string, len(list))
	for i, e := range list {
		texts[i] = d.text(e)
	}
	return strings.Join(texts, ", ")
}

func (d *describer) order(keys []SortKey) string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		texts[i] = d.text(key.Var.Ref())
		if key.Descending {
			texts[i] += " DESC"
		}
		if key.NullsFirst && !key.Descending {
			texts[i] += " NULLS FIRST"
		} else if !key.NullsFirst && key.Descending {
			texts[i] += " NULLS LAST"
		}
	}
	return strings.Join(texts, ", ")
}

// labelled returns a line for each pair of a label and a text that is not empty.
func labelled(pairs ...string) (lines []string) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			lines = append(lines, pair[0]+": "+pair[1])
		}
	}
	return lines
}

func (d *describer) optional(e expr.Expr) string {
	if e == nil {
		return ""
	}
	return d.text(e)
}

func (d *describer) describe(node Node) (title string, details []string) {
	switch node := node.(type) {
	case *Values:
		return fmt.Sprintf("Values (%d)", len(node.Rows)), nil
	case *Scan:
		return d.scan(node)
	case *Filter:
		return "Filter: " + d.text(expr.And(node.Conditions...)), nil
	case *Barrier:
		return d.barrier(node)
	case *Project:
		for i, v := range node.Vars {
			d.name(v, d.text(node.Exprs[i]))
		}
		return "Compute: " + d.list(node.Exprs), nil
	case *Expand:
		return "Function Scan: " + d.list(valuesAt(exprPlaces(node))), nil
	case *Join:
		return d.join(node)
	case *Apply:
		return map[bool]string{false: "Lateral Join", true: "Lateral Left Join"}[node.KeepLeft], nil
	case *Aggregate:
		return d.aggregate(node)
	case *Window:
		return "WindowAgg", labelled("Partition Key", d.order(node.Partition), "Order Key", d.order(node.Order))
	case *Sort:
		return "Sort", labelled("Sort Key", d.order(node.Keys))
	case *Limit:
		return map[bool]string{false: "Limit", true: "Top-N Limit"}[node.TopN() != nil],
			labelled("Count", d.optional(node.Count), "Offset", d.optional(node.Offset), "With Ties", d.order(node.Ties))
	case *Distinct:
		return "Distinct", labelled("Key", d.list(refs(node.Keys)))
	case *Append:
		return "Append", nil
	case *SetOperation:
		return map[bool]string{false: "Intersect", true: "Except"}[node.Except] + map[bool]string{true: " All"}[node.All], nil
	case *Recursion:
		return "Recursive Union" + map[bool]string{true: " All"}[node.All], nil
	case *WorkScan:
		return "WorkTable Scan on " + node.CTE.Name, nil
	case *CTEScan:
		return "CTE Scan on " + node.CTE.Name, nil
	case *Modify:
		return node.Action.Describe(), nil
	}
	return "With", nil
}

func (d *describer) scan(node *Scan) (title string, details []string) {
	name := node.Relation.Name
	if node.Alias != name {
		name += " " + node.Alias
	}
	if node.Index == nil && len(node.Keys) == 0 {
		return "Seq Scan on " + name, nil
	}
	paths := node.paths()
	columns := paths[slices.IndexFunc(paths, func(p path) bool { return p.index == node.Index })].columns
	var terms []string
	for i, key := range node.Keys {
		form := "%s = %s"
		if key.isList() {
			form = "%s = ANY (%s)"
		}
		terms = append(terms, fmt.Sprintf(form, d.text(columns[i].Ref()), d.list(key.Values)))
	}
	for i, bound := range [...]*Bound{node.Low, node.High} {
		if bound != nil {
			operator := [...]string{">", "<"}[i] + map[bool]string{true: "="}[bound.Inclusive]
			terms = append(terms, fmt.Sprintf("%s %s %s", columns[len(node.Keys)].Name, operator, d.text(bound.Value)))
		}
	}
	if title = "Index Scan"; node.Backward {
		title += " Backward"
	}
	return fmt.Sprintf("%s using %s on %s", title, indexName(node.Index), name), labelled("Index Cond", strings.Join(terms, " AND "))
}

func indexName(index *catalog.Index) string {
	if index == nil {
		return "the group key"
	}
	return index.Name
}

func (d *describer) join(node *Join) (title string, details []string) {
	var equalities, probes []string
	for i, key := range node.LeftKeys {
		equalities = append(equalities, d.text(key)+" = "+d.text(node.RightKeys[i]))
	}
	for _, probe := range [...]*Probe{node.LeftProbe, node.RightProbe} {
		if probe != nil {
			probes = append(probes, probe.Scan.Alias+" using "+indexName(probe.Index))
		}
	}
	switch {
	case node.Piecewise:
		title = "Lookup "
	case len(equalities) == 0:
		title = "Nested Loop "
	default:
		title = "Hash "
	}
	return title + [...]string{Inner: "", Left: "Left ", Full: "Full ", Semi: "Semi ", Anti: "Anti "}[node.Kind] + "Join", labelled(
		"Hash Cond", strings.Join(equalities, " AND "),
		"Join Filter", d.optional(expr.And(node.Conditions...)),
		"Lookup If Few Keys", strings.Join(probes, ", "))
}

func (d *describer) aggregate(node *Aggregate) (title string, details []string) {
	for i, v := range node.KeyVars {
		d.name(v, d.text(node.Keys[i]))
	}
	for i, call := range node.Calls {
		args := d.list(call.Args)
		if args == "" {
			args = "*"
		}
		d.name(node.CallVars[i], call.Name+"("+map[bool]string{true: "DISTINCT "}[call.Distinct]+args+")")
	}
	if len(node.Keys) == 0 {
		return "Aggregate", nil
	}
	for _, set := range node.Sets {
		keys := make([]expr.Expr, len(set))
		for i, key := range set {
			keys[i] = node.Keys[key]
		}
		details = append(details, "Group Key: ("+d.list(keys)+")")
	}
	return "HashAggregate", details
}

package plan

import (
	"fmt"
	"strings"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/expr"
)

// A History describes what a view's states have seen, whatever names and
// aliases its text uses. States carry over between definitions where these agree.
type History struct {
	// Rows covers the sources, joins and filters.
	Rows  string
	Keys  string
	Calls []string
}

// A historian spells out each Var in terms of the sources' columns.
type historian struct {
	text    strings.Builder
	sources int
	values  map[int]string
}

func (v *View) describe() History {
	d := &historian{values: map[int]string{}}
	d.node(v.Input)
	if s := v.Sliding; s != nil {
		fmt.Fprintf(&d.text, "from %s until %s", d.list(s.Enters...), d.list(s.Leaves...))
		if s.Filter != nil {
			fmt.Fprintf(&d.text, " while %s", d.list(s.Filter))
		}
	}
	history := History{Rows: d.text.String(), Keys: d.list(v.Keys...)}
	for _, call := range v.Calls {
		history.Calls = append(history.Calls, d.call(call))
	}
	return history
}

func (d *historian) list(list ...expr.Expr) string {
	var texts []string
	for _, e := range list {
		texts = append(texts, expr.Rewrite(e, func(node expr.Expr) expr.Expr {
			switch node := node.(type) {
			case *expr.Column:
				return &expr.Column{T: node.T, Name: d.values[node.Index]}
			case *expr.Const:
				return &expr.Column{T: node.Type(), Name: fmt.Sprintf("%s:%x", node.Type(), node.Value.Encode(nil, 0))}
			}
			return nil
		}).String())
	}
	return strings.Join(texts, ", ")
}

func (d *historian) call(call *aggregate.Call) string {
	text := fmt.Sprintf("%s(%t %s)", call.Name, call.Distinct, d.list(call.Args...))
	if call.Filter != nil {
		text += " filter " + d.list(call.Filter)
	}
	return text
}

func (d *historian) node(node Node) {
	for _, input := range node.Inputs() {
		d.node(*input)
	}
	switch node := node.(type) {
	case *Scan:
		d.sources++
		fmt.Fprintf(&d.text, "scan %d; ", node.Relation.ID)
		for position, v := range node.all {
			if node.Relation.Query == nil {
				position = int(node.Relation.Columns[position].ID)
			}
			d.values[v.ID] = fmt.Sprintf("s%d.%d", d.sources, position)
		}
		for position, v := range node.hidden {
			d.values[v.ID] = fmt.Sprintf("s%d.hidden%d", d.sources, position)
		}
	case *Project:
		for i, v := range node.Vars {
			d.values[v.ID] = d.list(node.Exprs[i])
		}
	case *Filter:
		fmt.Fprintf(&d.text, "filter %s; ", d.list(node.Conditions...))
	case *Join:
		fmt.Fprintf(&d.text, "join %d on %s; ", node.Kind, d.list(node.Conditions...))
	case *Append:
		fmt.Fprintf(&d.text, "union of %d; ", len(node.Branches))
		for i, v := range node.Columns {
			for _, branch := range node.Branches {
				d.values[v.ID] += "|" + d.values[branch.Reads[i].ID]
			}
		}
	}
}

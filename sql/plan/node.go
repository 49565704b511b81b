package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A Var is a column of some node. Its ID is unique in the plan, and is the
// Index of the expr.Column that refers to it, so an expression keeps its
// meaning wherever the optimizer moves it.
type Var struct {
	ID   int
	Type types.Type
	Name string
}

// Ref returns an expression that reads v.
func (v Var) Ref() expr.Expr { return &expr.Column{Index: v.ID, T: v.Type, Name: v.Name} }

// Position returns the place in vars of the Var with the given ID, or -1.
func Position(vars []Var, id int) int {
	for i := range vars {
		if vars[i].ID == id {
			return i
		}
	}
	return -1
}

// TypesOf returns the type of each Var.
func TypesOf(vars []Var) []types.Type {
	list := make([]types.Type, len(vars))
	for i, v := range vars {
		list[i] = v.Type
	}
	return list
}

func refs(vars []Var) []expr.Expr {
	list := make([]expr.Expr, len(vars))
	for i, v := range vars {
		list[i] = v.Ref()
	}
	return list
}

func varOf(column *expr.Column) Var { return Var{ID: column.Index, Type: column.T, Name: column.Name} }

// A Node is one step of a plan. A Var that its expressions read and its inputs
// do not yield belongs to an enclosing Subquery or Apply.
type Node interface {
	// Output returns the columns that the node yields, in order.
	Output() []Var
	// Inputs returns the places that hold the node's inputs.
	Inputs() []*Node

	base() *Base
}

// Base is what all nodes have in common.
type Base struct {
	// Columns starts as all that the node could yield. The optimizer cuts it
	// down to what is read.
	Columns []Var
}

// Output implements Node.
func (b *Base) Output() []Var { return b.Columns }

// Inputs implements Node for the nodes that have none.
func (b *Base) Inputs() []*Node { return nil }

func (b *Base) base() *Base { return b }

// Unary is the Base of a node with one input.
type Unary struct {
	Base
	Input Node
}

// Inputs implements Node.
func (u *Unary) Inputs() []*Node { return []*Node{&u.Input} }

// over returns the Unary of a node that yields input's columns and some more.
func over(input Node, added ...Var) Unary {
	return Unary{Base{slices.Concat(input.Output(), added)}, input}
}

// Binary is the Base of a node with two inputs.
type Binary struct {
	Base
	Left, Right Node
}

// Inputs implements Node.
func (b *Binary) Inputs() []*Node { return []*Node{&b.Left, &b.Right} }

func between(left, right Node) Binary {
	return Binary{Base{slices.Concat(left.Output(), right.Output())}, left, right}
}

// Values yields one row for each list of expressions.
type Values struct {
	Base
	Rows [][]expr.Expr
}

// oneRow returns what a query without FROM reads.
func oneRow() Node { return &Values{Rows: make([][]expr.Expr, 1)} }

// Scan reads a stored relation. Its Columns are those at Positions, and then
// the row id if RowIDs is set.
type Scan struct {
	Base
	Relation  *catalog.Relation
	Alias     string
	Positions []int
	RowIDs    bool

	// Index is the index that is read, or nil for a view's keys or a full scan.
	Index *catalog.Index
	// Keys constrains the first columns of the index.
	Keys      []Key
	Low, High *Bound
	// Backward reads a table's index from its end.
	Backward bool

	all         []Var // every column, by position
	hidden      []Var // those past all: a table's write number, or the states of a view's calls
	groupKeys   int   // how many of them are a view's keys
	unique      bool  // each probe finds at most one row
	viewIndexes []path
	conditions  []expr.Expr // what is known to be asked of every row
}

// A Key lists the values that one index column may have.
type Key struct {
	Values []expr.Expr
	// Array says that each of Values is an array of such values.
	Array bool
}

// A Bound is one end of an index range.
type Bound struct {
	Value     expr.Expr
	Inclusive bool
}

// Filter keeps the rows for which all conditions are true.
type Filter struct {
	Unary
	Conditions []expr.Expr
}

// Project adds computed columns to those of its input.
type Project struct {
	Unary
	Vars  []Var
	Exprs []expr.Expr
}

// Expand adds the results of set-returning functions to each input row. The
// functions run in step, and one that ends early is padded with NULLs.
type Expand struct {
	Unary
	Calls []SetCall
	// Ordinality, if set, numbers the rows made from each input row.
	Ordinality *Var
}

// A SetCall is a call of a set-returning function, or else any expression, which
// makes one row. With one Var, several result columns come as a record.
type SetCall struct {
	Call expr.Expr
	Vars []Var
}

// A JoinKind says which rows a join yields.
type JoinKind uint8

// The kinds of join. Semi and Anti yield the left rows with and without a match.
const (
	Inner JoinKind = iota
	Left
	Full
	Semi
	Anti
)

// Join pairs the rows whose keys are equal and that meet the conditions.
type Join struct {
	Binary
	Kind                JoinKind
	LeftKeys, RightKeys []expr.Expr
	Conditions          []expr.Expr
	// LeftProbe and RightProbe, where set, can fetch just the rows of that side
	// that have given keys. The executor does so if the other side proves small.
	LeftProbe, RightProbe *Probe
	// Piecewise says that only the first rows are wanted, so RightProbe is used
	// for each batch of Left in turn, and neither side is read to its end.
	Piecewise bool
}

// A Probe is a way to narrow the scan under a join to some of the join's keys.
type Probe struct {
	Scan  *Scan
	Index *catalog.Index
	// Keys has, for each of the first index columns, the number of a join key.
	Keys []int
}

// Apply is a lateral join: it runs Right anew for each row of Left.
type Apply struct {
	Binary
	// Outer lists the columns of Left that Right reads.
	Outer []Var
	// KeepLeft pads a left row for which Right is empty with NULLs.
	KeepLeft bool
}

// Aggregate groups its input once for each grouping set.
type Aggregate struct {
	Unary
	Keys    []expr.Expr
	KeyVars []Var
	// Sets lists the positions in Keys of each grouping set. The keys that a set
	// leaves out are NULL in its rows.
	Sets      [][]int
	Calls     []*aggregate.Call
	CallVars  []Var
	Groupings []Grouping
}

// A Grouping is a call of GROUPING: a mask of which Keys a row's set leaves out.
type Grouping struct {
	Var  Var
	Keys []int
}

// Window adds the results of window functions to an input that is sorted by
// Partition and then Order.
type Window struct {
	Unary
	Partition, Order []SortKey
	Calls            []*WindowCall
}

// A WindowCall is a window function with its Args, or else an Aggregate.
type WindowCall struct {
	Var       Var
	Name      string
	Args      []expr.Expr
	Aggregate *aggregate.Call
	Frame     Frame
}

// A Frame says which rows a WindowCall sees.
type Frame struct {
	Unit       ast.FrameUnit
	Start, End FrameBound
	Exclude    ast.Exclusion
}

// A FrameBound is one end of a Frame.
type FrameBound struct {
	Kind   ast.BoundKind
	Offset expr.Expr
	// With RANGE and an Offset, the bound is where Key reaches the present row's Edge.
	Key, Edge expr.Expr
}

// A SortKey orders rows by one column.
type SortKey struct {
	Var                    Var
	Descending, NullsFirst bool
}

// Sort orders its input. It is stable.
type Sort struct {
	Unary
	Keys []SortKey
	// Source, if set, is the scan under a TopN that yields the first key, as the
	// Var with the ID SourceKey. It may skip the rows that cannot be among the first.
	Source    *Scan
	SourceKey int
}

// Limit skips Offset rows and then yields Count. Either may be nil.
type Limit struct {
	Unary
	Count, Offset expr.Expr
	// Ties, if set, adds the rows that equal the last one in these keys.
	Ties []SortKey
}

// TopN returns the input if it is a Sort of which only Count rows, after the
// Offset, are read.
func (l *Limit) TopN() *Sort {
	if sort, ok := l.Input.(*Sort); ok && l.Count != nil && l.Ties == nil {
		return sort
	}
	return nil
}

// Distinct keeps the first row for each value of Keys, in the input's order.
type Distinct struct {
	Unary
	Keys []Var
}

// A Branch is a node and some of its columns, in the order that a reader wants.
type Branch struct {
	Node  Node
	Reads []Var
}

// Append yields the rows of each branch in turn.
type Append struct {
	Base
	Branches []Branch
}

// Inputs implements Node.
func (a *Append) Inputs() []*Node {
	inputs := make([]*Node, len(a.Branches))
	for i := range a.Branches {
		inputs[i] = &a.Branches[i].Node
	}
	return inputs
}

// Pair is the Base of a node that combines two branches of the same shape.
type Pair struct {
	Base
	Left, Right Branch
	// All keeps duplicate rows.
	All bool
}

// Inputs implements Node.
func (p *Pair) Inputs() []*Node { return []*Node{&p.Left.Node, &p.Right.Node} }

// SetOperation is INTERSECT or EXCEPT.
type SetOperation struct {
	Pair
	Except bool
}

// Recursion yields Left, and then Right again and again until that is empty.
// A WorkScan under Right reads the rows of the round before.
type Recursion struct {
	Pair
	CTE *CTE
}

// WorkScan reads the last round of the Recursion that has the same CTE.
type WorkScan struct {
	Base
	CTE *CTE
}

// A CTE is a member of a WITH clause.
type CTE struct {
	Branch
	Name string
	// Modifies says that the member changes data, and so runs even if not read.
	Modifies bool

	outer   []Var // what it reads of enclosing queries
	readers []*CTEScan
	shared  bool // it has to be computed once, even for one reader
}

// With holds the members of a WITH clause for the CTEScans under it.
type With struct {
	Unary
	CTEs []*CTE
}

// Inputs implements Node.
func (w *With) Inputs() []*Node {
	var inputs []*Node
	for _, cte := range w.CTEs {
		inputs = append(inputs, &cte.Node)
	}
	return append(inputs, &w.Input)
}

// CTEScan reads a member of an enclosing With, which is computed once.
type CTEScan struct {
	Base
	CTE *CTE
}

// Modify is INSERT, UPDATE or DELETE. Its Columns are never pruned.
type Modify struct {
	Base
	// Input is nil if Action holds the rows itself.
	Input Node
	// Reads lists the columns of Input in the order that Action expects.
	Reads  []Var
	Action Action
	// Counted says that its rows are the count in the statement's tag.
	Counted bool
}

// An Action is what a Modify does with its rows.
type Action interface {
	// Describe returns the node's line in EXPLAIN.
	Describe() string
}

// Inputs implements Node.
func (m *Modify) Inputs() []*Node {
	if m.Input == nil {
		return nil
	}
	return []*Node{&m.Input}
}

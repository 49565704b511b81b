package ast

// A Select is a whole query. `TABLE t` arrives as `SELECT * FROM t`.
type Select struct {
	Source
	With    *With
	Body    QueryBody
	OrderBy []Order
	// Limit is nil for none and for LIMIT ALL. FETCH FIRST arrives as Limit.
	Limit, Offset Expr
	WithTies      bool
	Locking       []Lock
}

// A Lock is a clause such as FOR UPDATE.
type Lock struct {
	Pos
	Strength           string // "UPDATE", "NO KEY UPDATE", "SHARE" or "KEY SHARE".
	Of                 []Ident
	NoWait, SkipLocked bool
}

// A QueryBody is a *SelectCore, a *Values or a *SetOperation.
type QueryBody interface {
	Node
	queryBody()
}

// A SelectCore is SELECT with its clauses up to WINDOW.
type SelectCore struct {
	Pos
	Distinct   bool // Also set with DistinctOn.
	DistinctOn []Expr
	Targets    []Target
	From       []TableExpr
	Where      Expr
	GroupBy    []Expr
	// GroupDistinct is GROUP BY DISTINCT, which drops repeated grouping sets.
	GroupDistinct bool
	Having        Expr
	Windows       []*Window
}

// Values is a VALUES list. The binder checks that its rows are equally long.
type Values struct {
	Pos
	Rows [][]Expr
}

// A SetOperator combines two queries.
type SetOperator uint8

// The set operators.
const (
	Union SetOperator = iota
	Intersect
	Except
)

func (o SetOperator) String() string { return [...]string{"UNION", "INTERSECT", "EXCEPT"}[o] }

// A SetOperation is `Left Operator [ALL] Right`.
type SetOperation struct {
	Pos
	Operator    SetOperator
	All         bool
	Left, Right *Select
}

func (*SelectCore) queryBody()   {}
func (*Values) queryBody()       {}
func (*SetOperation) queryBody() {}

// A Target is an item of a select list or of RETURNING. Without an Alias, its
// name is ColumnName(Expr).
type Target struct {
	Expr  Expr
	Alias string
}

// An Order is an item of ORDER BY.
type Order struct {
	Expr       Expr
	Descending bool
	// NullsFirst is as written, or else the default for the direction.
	NullsFirst bool
}

// With is a WITH clause.
type With struct {
	Pos
	Recursive bool
	Queries   []*CommonTable
}

// A CommonTable is one query of a WITH clause.
type CommonTable struct {
	Pos
	Name    string
	Columns []Ident
	// Query is a *Select, *Insert, *Update or *Delete.
	Query Statement
	// At most one of these is set, by AS [NOT] MATERIALIZED.
	Materialized, NotMaterialized bool
}

// A Window is what follows OVER, or a definition in the WINDOW clause.
type Window struct {
	Pos
	// Name is the name that the WINDOW clause defines.
	Name string
	// Base is the window that this one builds on. Bare is `OVER w`, with no
	// parentheses, which takes the frame of w too.
	Base        string
	Bare        bool
	PartitionBy []Expr
	OrderBy     []Order
	Frame       *Frame // Nil for the default.
}

// A FrameUnit says what the offsets of a frame count.
type FrameUnit uint8

// The units of frames.
const (
	FrameRange FrameUnit = iota
	FrameRows
	FrameGroups
)

// A BoundKind says where a frame starts or ends.
type BoundKind uint8

// The kinds of bounds, in the order of the rows that they name.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// An Exclusion says which rows EXCLUDE takes out of a frame.
type Exclusion uint8

// The exclusions.
const (
	ExcludeNoOthers Exclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// A Frame is a window's frame. The parser refuses bounds in the wrong order.
type Frame struct {
	Unit       FrameUnit
	Start, End Bound
	Exclude    Exclusion
}

// A Bound is one end of a frame. Preceding and Following have an Offset.
type Bound struct {
	Kind   BoundKind
	Offset Expr
}

// A TableExpr is an item of FROM: a *Table, *DerivedTable, *FunctionTable or *Join.
type TableExpr interface {
	Node
	tableExpr()
}

// An Alias is `AS Name (Columns)`. Name is empty if there is none.
type Alias struct {
	Name    string
	Columns []Ident
}

// A Table names a relation or a query of WITH.
type Table struct {
	Name
	Alias Alias
}

// A DerivedTable is a query in FROM.
type DerivedTable struct {
	Pos
	Lateral bool
	Query   *Select
	Alias   Alias
}

// A FunctionTable is a call in FROM. It is always lateral.
type FunctionTable struct {
	Pos
	// Calls has one call, or those of ROWS FROM (..).
	Calls      []*Call
	Ordinality bool
	Alias      Alias
	// Definitions are the names and types that AS (..) gives the fields of a record.
	Definitions []*ColumnDef
}

// A JoinKind says which unmatched rows a join keeps.
type JoinKind uint8

// The kinds of joins. CROSS JOIN is an InnerJoin with no condition.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
)

// A Join has at most one of Natural, On and Using.
type Join struct {
	Pos
	Kind        JoinKind
	Left, Right TableExpr
	Natural     bool
	On          Expr
	Using       []Ident
	// UsingAlias is the name in `USING (..) AS name`.
	UsingAlias string
	// Alias is that of a join in parentheses.
	Alias Alias
}

func (*Table) tableExpr()         {}
func (*DerivedTable) tableExpr()  {}
func (*FunctionTable) tableExpr() {}
func (*Join) tableExpr()          {}

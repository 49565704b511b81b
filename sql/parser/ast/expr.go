package ast

// An Expr is a value expression. Parentheses leave no node, and special
// syntax arrives as PostgreSQL rewrites it:
//
//	a LIKE b, NOT LIKE, ILIKE, NOT ILIKE   Operator ~~ !~~ ~~* !~~*
//	a LIKE b ESCAPE c                      a ~~ like_escape(b, c)
//	a SIMILAR TO b [ESCAPE c]              a ~ similar_to_escape(b [, c]), or !~
//	a != b                                 Operator <>
//	date '2027-01-04'                      Cast of a String
//	EXTRACT(year FROM a)                   extract('year', a)
//	SUBSTRING(a FROM b FOR c)              substring(a, b, c)
//	TRIM(LEADING b FROM a)                 ltrim(a, b); also btrim and rtrim
//	POSITION(b IN a)                       position(a, b)
//	OVERLAY(a PLACING b FROM c FOR d)      overlay(a, b, c, d)
//	a AT TIME ZONE b, a AT LOCAL           timezone(b, a), timezone(a)
//	(a, b) OVERLAPS (c, d)                 overlaps(a, b, c, d)
//	CURRENT_DATE, CURRENT_USER, USER, ..   current_date(), current_user(), user(), ..
//	CURRENT_TIMESTAMP(3), LOCALTIME(3)     Cast of the call to timestamptz(3), time(3)
//	a IN (SELECT ..), a NOT IN (SELECT ..) Quantified = ANY, and Not of that
//
// COALESCE, NULLIF, GREATEST, LEAST and GROUPING are calls by those names.
type Expr interface {
	Node
	expr()
}

// A LiteralKind says how a constant was written.
type LiteralKind uint8

// The kinds of constants. Only a Cell has the last two.
const (
	Null        LiteralKind = iota
	Boolean                 // "true" or "false".
	Integer                 // Decimal digits, perhaps after "-"; of any size.
	Numeric                 // With a point or an exponent, perhaps after "-".
	String                  // The content, with escapes resolved.
	DefaultCell             // The keyword DEFAULT.
	ParamCell               // $n.
)

// A Literal is a constant. A minus before a number is part of it.
type Literal struct {
	Pos
	Kind LiteralKind
	Text string
}

// A Param is $Number, counted from 1.
type Param struct {
	Pos
	Number int
}

// A ColumnRef is `column`, `relation.column` or `schema.relation.column`.
type ColumnRef struct {
	Pos
	Schema, Relation, Name string
}

// A Star is `*`, `relation.*` or `schema.relation.*`.
type Star struct {
	Pos
	Schema, Relation string
}

// Default is the keyword DEFAULT in the place of a value.
type Default struct{ Pos }

// An Operator is `Left Name Right`. Left is nil for a prefix operator.
type Operator struct {
	Pos
	Name        string
	Left, Right Expr
}

// And is a flat chain of two or more conditions that must all hold.
type And struct {
	Pos
	Args []Expr
}

// Or is a flat chain of two or more conditions of which one must hold.
type Or struct {
	Pos
	Args []Expr
}

// Not is `NOT Arg`.
type Not struct {
	Pos
	Arg Expr
}

// A Test is what follows IS.
type Test uint8

// The tests of Is.
const (
	IsNull Test = iota
	IsTrue
	IsFalse
	IsUnknown
)

// Is is `Arg IS [NOT] Test`.
type Is struct {
	Pos
	Arg  Expr
	Test Test
	Not  bool
}

// IsDistinct is `Left IS [NOT] DISTINCT FROM Right`.
type IsDistinct struct {
	Pos
	Left, Right Expr
	Not         bool
}

// Between is `Arg [NOT] BETWEEN [SYMMETRIC] Low AND High`.
type Between struct {
	Pos
	Arg, Low, High Expr
	Not, Symmetric bool
}

// In is `Arg [NOT] IN (List)`.
type In struct {
	Pos
	Arg  Expr
	List []Expr
	Not  bool
}

// Quantified is `Left Operator ANY (..)`, or ALL, over either Array or Query.
type Quantified struct {
	Pos
	Operator string
	All      bool
	Left     Expr
	Array    Expr
	Query    *Select
}

// A SubqueryKind says what value a subquery gives.
type SubqueryKind uint8

// The kinds of subqueries.
const (
	ScalarSubquery SubqueryKind = iota // (SELECT ..)
	ExistsSubquery                     // EXISTS (SELECT ..)
	ArraySubquery                      // ARRAY(SELECT ..)
)

// A Subquery is a query in the place of a value.
type Subquery struct {
	Pos
	Kind  SubqueryKind
	Query *Select
}

// Case is `CASE [Arg] WHEN .. THEN .. [ELSE Else] END`.
type Case struct {
	Pos
	Arg   Expr
	Whens []When
	Else  Expr
}

// When is one branch of a Case.
type When struct {
	Pos
	Condition, Result Expr
}

// Cast is `Arg::Type`, however it was written.
type Cast struct {
	Pos
	Arg  Expr
	Type *TypeName
}

// Collate is `Arg COLLATE Collation`.
type Collate struct {
	Pos
	Arg       Expr
	Collation Name
}

// A Call is a call of a function, an aggregate or a window function.
type Call struct {
	Pos
	Schema, Name string
	Args         []Expr
	// ArgNames is nil unless some argument is `name => value`. Then it is
	// as long as Args, with "" for the positional ones.
	ArgNames []string
	Star     bool // count(*)
	Distinct bool
	// OrderBy is the order inside the parentheses, or that of WITHIN GROUP.
	OrderBy     []Order
	WithinGroup bool
	Filter      Expr
	Over        *Window
}

// Array is `ARRAY[Elements]`. An inner `[..]` is an Array too.
type Array struct {
	Pos
	Elements []Expr
}

// Row is `ROW(Fields)` or `(a, b)`.
type Row struct {
	Pos
	Fields []Expr
	// Explicit says that ROW was written.
	Explicit bool
}

// Subscript is `Arg[Index]`.
type Subscript struct {
	Pos
	Arg, Index Expr
	// Chained means that it follows another with no parentheses between, as a second dimension does.
	Chained bool
}

// Slice is `Arg[Low:High]`. Either bound may be nil.
type Slice struct {
	Pos
	Arg, Low, High Expr
	// Chained means that it follows another with no parentheses between, as a second dimension does.
	Chained bool
}

// Field is `(Arg).Name`, or with Star `(Arg).*`.
type Field struct {
	Pos
	Arg  Expr
	Name string
	Star bool
}

// A GroupingKind says how a GroupingSet expands.
type GroupingKind uint8

// The kinds of grouping sets.
const (
	Rollup GroupingKind = iota
	Cube
	GroupingSets
	EmptyGrouping // ()
)

// A GroupingSet occurs only in GROUP BY. There and among Items, `(a, b)` is a Row.
type GroupingSet struct {
	Pos
	Kind  GroupingKind
	Items []Expr
}

func (*Literal) expr()     {}
func (*Param) expr()       {}
func (*ColumnRef) expr()   {}
func (*Star) expr()        {}
func (*Default) expr()     {}
func (*Operator) expr()    {}
func (*And) expr()         {}
func (*Or) expr()          {}
func (*Not) expr()         {}
func (*Is) expr()          {}
func (*IsDistinct) expr()  {}
func (*Between) expr()     {}
func (*In) expr()          {}
func (*Quantified) expr()  {}
func (*Subquery) expr()    {}
func (*Case) expr()        {}
func (*Cast) expr()        {}
func (*Collate) expr()     {}
func (*Call) expr()        {}
func (*Array) expr()       {}
func (*Row) expr()         {}
func (*Subscript) expr()   {}
func (*Slice) expr()       {}
func (*Field) expr()       {}
func (*GroupingSet) expr() {}

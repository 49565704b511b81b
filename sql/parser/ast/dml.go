package ast

import "slices"

// Overriding is INSERT's OVERRIDING clause.
type Overriding uint8

// The forms of OVERRIDING.
const (
	NoOverriding Overriding = iota
	OverridingSystemValue
	OverridingUserValue
)

// Insert takes its rows from Literals or from Query; with neither it is
// DEFAULT VALUES. A VALUES list that has more than literals is a Query whose
// Body is a *Values, and may hold Default.
type Insert struct {
	Source
	With       *With
	Table      *Table
	Columns    []Ident
	Overriding Overriding
	Literals   *LiteralRows
	Query      *Select
	OnConflict *OnConflict
	Returning  []Target
}

// LiteralRows is a VALUES list of plain constants and parameters, kept flat
// because bulk loads send millions of them. All rows have Width cells.
type LiteralRows struct {
	Pos
	Width int
	Cells []Cell // Row after row.
	// Casts holds the types that cells refer to, without repeats.
	Casts []*TypeName
}

// A Cell is one value of LiteralRows.
type Cell struct {
	// Text is as in Literal. It may share memory with the statement's text.
	Text string
	Pos  int32
	// Param is the number of a ParamCell, from 1.
	Param uint16
	Kind  LiteralKind
	// Cast is 0, or for `value::type` one more than an index into Casts.
	Cast uint8
}

// Len returns the number of rows.
func (r *LiteralRows) Len() int { return len(r.Cells) / r.Width }

// Expr returns the expression that a cell stands for.
func (r *LiteralRows) Expr(cell Cell) Expr {
	var value Expr
	switch pos := Pos(cell.Pos); cell.Kind {
	case DefaultCell:
		value = &Default{Pos: pos}
	case ParamCell:
		value = &Param{Pos: pos, Number: int(cell.Param)}
	default:
		value = &Literal{Pos: pos, Kind: cell.Kind, Text: cell.Text}
	}
	if cell.Cast != 0 {
		return &Cast{Pos: Pos(cell.Pos), Arg: value, Type: r.Casts[cell.Cast-1]}
	}
	return value
}

// Values returns the same rows as expressions.
func (r *LiteralRows) Values() *Values {
	exprs := make([]Expr, len(r.Cells))
	for i, cell := range r.Cells {
		exprs[i] = r.Expr(cell)
	}
	return &Values{Pos: r.Pos, Rows: slices.Collect(slices.Chunk(exprs, r.Width))}
}

// OnConflict is INSERT's ON CONFLICT clause. With no Set it is DO NOTHING.
type OnConflict struct {
	Pos
	// The index is named by Target, perhaps with TargetWhere, or by Constraint.
	Target      []IndexElement
	TargetPos   Pos
	TargetWhere Expr
	Constraint  string
	Set         []Assignment
	Where       Expr
	// Overwrites stands for all of the above: a row replaces the columns that it
	// supplies in the one that has its primary key, even one that the statement wrote.
	Overwrites bool
}

// An Assignment is an item of SET. `(a, b) = (1, 2)` arrives as two of them,
// so there are several Columns only when Value is a *Subquery.
type Assignment struct {
	Columns []Ident
	Value   Expr
}

// Update is UPDATE.
type Update struct {
	Source
	With      *With
	Table     *Table
	Set       []Assignment
	From      []TableExpr
	Where     Expr
	Returning []Target
}

// Delete is DELETE.
type Delete struct {
	Source
	With      *With
	Table     *Table
	Using     []TableExpr
	Where     Expr
	Returning []Target
	// Migrates sends the deleted rows to the table's target.
	Migrates bool
}

// Truncate is TRUNCATE.
type Truncate struct {
	Source
	Relations       []Name
	RestartIdentity bool
	Cascade         bool
}

// Copy is COPY, of a Relation or of a Query. PROGRAM is refused by the parser.
type Copy struct {
	Source
	Relation Name
	Columns  []Ident
	// Query is a *Select, *Insert, *Update or *Delete, or nil.
	Query Statement
	From  bool
	// File is the server's file if HasFile; else the client sends or receives.
	File    string
	HasFile bool
	// Options are in the new syntax, however they were written: CSV arrives
	// as format csv, FORCE NOT NULL as force_not_null.
	Options []Option
	Where   Expr
}

package ast

// A Node is any part of the tree.
type Node interface {
	// Position is the 1-based byte offset of the token at which PostgreSQL
	// points for an error in this node: the operator of an Operator, say.
	// Start gives the leftmost token of an expression.
	Position() int
}

// Pos is a 1-based byte offset in the parsed text. Every node embeds one.
type Pos int

// Position implements Node.
func (p Pos) Position() int { return int(p) }

// A Statement is one command.
type Statement interface {
	Node
	// SQL is the statement as written, without its semicolon. It is empty
	// for a query that is only a part of another query.
	SQL() string
	// Locate records where the statement is. Only the parser calls it.
	Locate(Source)
}

// Source is embedded by every statement.
type Source struct {
	Pos
	Text string
}

// SQL implements Statement.
func (s *Source) SQL() string { return s.Text }

// Locate implements Statement.
func (s *Source) Locate(source Source) { *s = source }

// An Ident is a simple name, such as that of a column in a list.
type Ident struct {
	Pos
	Name string
}

// Names returns the bare names of a list.
func Names(idents []Ident) []string {
	var names []string
	for _, ident := range idents {
		names = append(names, ident.Name)
	}
	return names
}

// A Name is the name of an object that may live in a schema.
type Name struct {
	Pos
	Schema string // Empty if not written.
	Name   string
}

// String returns the name as PostgreSQL's messages show it, without quotes.
func (n Name) String() string {
	if n.Schema == "" {
		return n.Name
	}
	return n.Schema + "." + n.Name
}

// A TypeName names a type as pg_type does: "integer" arrives as int4, "char"
// as bpchar(1), "float(10)" as float4. Other names, such as serial, are as
// written. The schema pg_catalog is dropped.
type TypeName struct {
	Pos
	Schema string
	Name   string
	// Modifiers are the numbers in parentheses; of an interval, its precision.
	Modifiers []int32
	// Fields is an interval's restriction, such as "day" or "hour to minute".
	Fields string
	Array  bool
}

// An Option is one item of an option list, as of COPY, EXPLAIN or WITH (..).
type Option struct {
	Pos
	Name string
	// Value is a word (folded), a string's content or a signed number.
	Value    string
	HasValue bool
	// List holds the names of `option (a, b)`; Star is `option *`.
	List []string
	Star bool
}

// A StoredExpr is an expression with its text, which the catalog keeps.
type StoredExpr struct {
	Expr Expr
	Text string
}

// Package parser turns PostgreSQL's SQL into the trees of package ast.
//
// The grammar of queries, DML and expressions is that of TiDB's parser. It
// speaks MySQL and would silently misread PostgreSQL, so it never sees a byte
// of the user's text. A statement takes these steps:
//
//  1. The lexer (lexer.go) reads PostgreSQL's tokens, and tokens.go pairs
//     their brackets.
//  2. Definitions and utility statements are read by recursive descent,
//     starting from the table in statements.go.
//  3. Queries, DML and expressions are lowered token by token into MySQL's
//     syntax. lower.go explains the lowered text, and the rules are the tables
//     in operators.go and operands.go. A token that no rule allows is a syntax
//     error there and then, so errors point at what the user wrote.
//  4. TiDB parses the lowered text, and convert.go and convert_query.go turn
//     its tree into ours.
//
// Volt's dialect is in the files named volt_*, and arrives in the same trees.
//
// The rows of an INSERT that holds only literals take a short cut, literals.go.
//
// Inside the package an error is a panic with a *sql.Error, which the entry
// points in parser.go return.
package parser

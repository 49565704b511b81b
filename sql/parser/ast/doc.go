// Package ast is the syntax tree of weir's SQL. It records what was written
// and resolves nothing: names are folded and unquoted, but not looked up.
//
// Start with expr.go and query.go. Changes to rows are in dml.go, definitions
// in ddl.go and alter.go, roles and privileges in access.go, and the commands
// of a session in utility.go. Walk visits a tree.
//
// Nodes are used by pointer. A tree is not changed after parsing, so many
// plans may share it, and its depth is within sql.MaxNesting.
package ast

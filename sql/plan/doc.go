// Package plan turns statements into plans.
//
// The binder (binder.go) resolves names and types, and builds a tree of nodes
// (node.go) that follows the statement's text. The optimizer (optimize.go) then
// moves conditions towards the scans, orders joins, chooses indexes, and drops
// the columns that nothing reads. It needs no statistics: what depends on the
// sizes of relations, package exec decides as it runs.
//
// Start with plan.go.
package plan

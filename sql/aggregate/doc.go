// Package aggregate groups rows and keeps mergeable aggregate states. Queries,
// transactions' deltas and the views' group caches all use its one Table.
//
// An Index (index.go) numbers distinct keys. A Layout (layout.go) breaks the
// aggregate calls of a query into accumulators, so avg(x) and sum(x) share one
// sum, and gives each a place beside the key. A Folder (folder.go) adds batches
// to a Table (table.go). Each family of aggregates has a file, such as sum.go.
//
// A layout's Use decides which states serve a call. Where rows may leave, every
// state can be negated (retract.go): sums are exact (exact_float.go), and other
// values are counted, in order (bag.go) or by hash (tally.go). combine.go merges
// the states of one layout into another.
//
// The groups of a timed layout (timed.go) have a clock, and may keep their rows in
// slices of time (slices.go), which enter and leave as later stamps are merged in.
package aggregate

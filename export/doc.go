// Package export takes committed rows to their targets.
//
// A transaction gathers [Rows], and the committer appends them to the outbox
// of their [Route] with [Manager.Append], in the same batch as the rest of the
// commit. After the fsync, [Manager.Publish] wakes the outbox's delivery loop
// (loop.go), which hands the rows to a target, stores the cursor, and frees the
// outbox behind it.
//
// kinds.go makes each type of target, and reload.go replaces them while loops run.
// Package target says what a target must do. Package file does it for files,
// and package formats lists the formats of those. A [History] reads rows back.
package export

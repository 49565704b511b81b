// Package ddl runs the statements that change definitions: CREATE, ALTER, DROP,
// COMMENT and TRUNCATE.
//
// A statement edits a private catalog and hands it to its transaction, so it
// rolls back like any other. It never deletes data: it gives a relation a new
// storage ID, or removes the relation, and the engine frees what no definition
// names any more.
//
// Start at Execute in ddl.go. A table or stream is built up in a draft
// (draft.go), the same way for CREATE and for ALTER, and rewrite.go then brings
// the stored rows into line with it. dependency.go decides what a DROP takes along.
package ddl

// Package pgcatalog describes the database to its clients: pg_catalog,
// information_schema and the weir_* views, and the functions that go with them.
//
// Each is a virtual table (table.go): a list of columns, and a function that
// yields rows from a State (state.go). Importing the package registers them in
// the catalog, so the ordinary planner joins and filters them like any table.
// A table for a feature that weir lacks has its columns and no rows.
package pgcatalog

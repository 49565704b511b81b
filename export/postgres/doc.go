// Package postgres is the target that copies rows into tables of a PostgreSQL,
// exactly once. Start at target.go.
package postgres

// Package examples checks that the scripts of the examples folder print what
// is recorded beside them: through weir sql, and with the peers tag through psql.
package examples

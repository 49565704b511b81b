// Package clients runs real PostgreSQL clients against the weir binary.
//
// Each client gets a new database with testdata/schema.sql, logs in with a password, and
// does what it offers of the same list: an insert of every common type, a batch, COPY,
// commit and rollback, recovery from an error, a paged read, a cancel, and a listing of
// relations and columns. pgx and lib/pq need only Go. The others are the programs in
// programs/, which need the peers build tag and find the server in libpq's PG* variables.
// They run against PostgreSQL too, so that what they expect is known to be its behaviour.
package clients

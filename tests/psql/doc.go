// Package psql checks that psql's describe commands and tab completion, in
// versions 15 and 18, show on weir what they show on PostgreSQL. It needs the
// build tag "peers" and the programs that .ci/install provides.
package psql

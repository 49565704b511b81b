// Package script runs files of SQL. A Scanner (scanner.go) cuts one into
// statements, as psql does, and hands out the data that follows a COPY FROM STDIN.
// It reads as it goes, so a script may be larger than memory.
//
// A Player (player.go) feeds the statements to a Session. It obeys the directives
// of Volt's sqlcmd (directive.go, exec.go), and can leave out what weir does not
// support (skip.go).
package script

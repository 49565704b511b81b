// Package script cuts a file of SQL into statements, as psql does, and hands
// out the data that follows a COPY FROM STDIN. It reads as it goes, so a script
// may be larger than memory.
package script

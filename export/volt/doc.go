// Package volt makes targets deliver as Volt's connectors do. A [Destination]
// gives rows their names and metadata columns on the way to one of weir's own
// targets, to which the rest of the package lends Volt's row format and file names.
package volt

// Package formats lists the formats of files, for those who write them by a
// target's type and those who read them by a file's name.
package formats

// Package files tests the file targets through the real binary: that other
// programs read their files, and that views are rebuilt from them.
package files

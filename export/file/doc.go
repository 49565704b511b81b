// Package file delivers rows exactly once to rolling files, in any [Format]
// that can be appended to. The rules are stated on fileTarget, in target.go.
package file

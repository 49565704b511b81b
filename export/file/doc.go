// Package file delivers rows exactly once to rolling files, in any [Format] and
// under any [Naming]. The rules are stated on fileTarget, in target.go.
package file

// Package access tests who gets into a real server, and what they may do there.
// The rules that PostgreSQL shares are compared with it in tests/scripts/testdata/access.
package access

// Package http is the target that sends batches of rows to a URL, at least
// once. Start at target.go.
package http

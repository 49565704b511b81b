// Package session runs one client's SQL. It knows no network: results go to a
// Client, which pgwire implements.
//
// Start at session.go. A query becomes a statement (statement.go), is bound to
// its parameters as a portal (portal.go), and runs (run.go) inside a transaction
// (transaction.go). Commands that need no plan are dispatched in utility.go.
//
// A Session belongs to one goroutine. What others may do to it, such as cancel
// its statement or send it a notification, is in interrupt.go and notify.go, and
// goes through the Registry of all sessions.
package session

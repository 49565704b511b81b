// Package monitor holds what a server tells its operator beyond what each part
// measures itself: the work of sessions (sessions.go), how late exports are
// (lag.go), and the bound on the number of series (bound.go).
package monitor

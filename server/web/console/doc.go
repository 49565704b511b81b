// Package console serves the web console: a page, and the few requests through
// which it runs SQL as the role that has logged in.
//
// Start at console.go. A request passes guard.go, and names a login (login.go),
// which owns a session (conn.go). What a statement says goes back as server-sent
// events (events.go), and a subscription's changes as frames (live.go).
//
// The page is in static/, as modules that browsers run as they are. It starts at
// main.js. tsconfig.json has TypeScript check their JSDoc types.
package console

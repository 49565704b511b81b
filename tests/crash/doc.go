// Package crash kills the real server and breaks its export target, and checks
// that views and files hold exactly the committed rows.
//
// A longer run, with another seed:
//
//	go test ./tests/crash -run Kills -seed 7 -kills 200
package crash

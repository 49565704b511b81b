// Package crash kills the real server and breaks its export target, and checks
// that views and files hold exactly the committed rows. It also damages each file
// of a data folder, and checks that the server says so.
//
// A longer run, with another seed:
//
//	go test ./tests/crash -run TestKills -seed 7 -kills 200
package crash

// Package client is the side of the weir command that talks to a running
// server: it connects, runs scripts and what is typed, and prints results as psql does.
package client

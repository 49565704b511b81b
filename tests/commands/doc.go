// Package commands tests the command line of the real binary.
package commands

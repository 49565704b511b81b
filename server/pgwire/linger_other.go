//go:build !linux

package pgwire

// linger does not poll on this system.
func (s *socket) linger() bool { return false }

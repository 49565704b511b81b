//go:build !unix

package pgwire

// hungUp cannot tell on this system, where a lost client shows at the next
// read or write.
func (s *socket) hungUp() bool { return false }

const canWriteNow = false

func (s *socket) writeNow([]byte) (n int) { return 0 }

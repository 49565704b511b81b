package live

import "github.com/weirdb/weir/sql/types"

// A feed relays small bulletins to its first readers. More of either are better spread over the cores.
const (
	relayedBytes   = 32 << 10
	relayedReaders = 256
)

// A Relay sends changes for a reader that waits, on the feed's goroutine. That costs half as much as waking the reader.
type Relay interface {
	// Relay never waits. If some bytes are left for the reader to send, it reports false.
	Relay(changes *types.Batch, shared Encodings) (sent bool)
}

// Encodings has the bytes that relays have made of one batch, under names of their own choice.
type Encodings map[string][]byte

// passOn gives a bulletin to the reader's relay, and reports whether there was one.
func (s *Subscription) passOn(news *bulletin, shared Encodings) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.relay == nil || s.over || !s.backlog.isEmpty() || news.batch == nil || news.bytes > relayedBytes {
		return false
	}
	if !s.relay.Relay(news.batch, shared) {
		s.relay = nil
		signal(s.wake)
	}
	return true
}

func (s *Subscription) setRelay(relay Relay) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.relay = relay
}

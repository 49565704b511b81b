package pgwire

import (
	"sync/atomic"
	"testing"
)

func TestWhoLingers(t *testing.T) {
	const reads = 10 * lingerAfter
	for name, c := range map[string]struct {
		answered, alone, quick bool
		polls                  int
	}{
		"a quick client, alone": {answered: true, alone: true, quick: true, polls: reads - lingerAfter + 1},
		"a slow client":         {answered: true, alone: true, polls: reads / lingerAfter},
		"one of several":        {answered: true, quick: true},
		"a COPY":                {alone: true, quick: true},
	} {
		l, polls := lingerer{serverReads: new(atomic.Uint32)}, 0
		for i := range reads {
			if !c.alone && i%8 == 0 {
				l.serverReads.Add(1)
			}
			l.answered = c.answered
			l.beforeRead(func() bool {
				polls++
				return c.quick
			})
		}
		if polls != c.polls {
			t.Errorf("%s: %d polls, want %d", name, polls, c.polls)
		}
	}
}

package views

import "testing"

func FuzzLeader(f *testing.F) {
	f.Add((&leader{count: 3, order: "first", values: "row"}).encode())
	f.Fuzz(func(t *testing.T, stored string) {
		if l := new(leader); l.decode(stored) == nil && l.encode() != stored {
			t.Errorf("%q comes back as %q", stored, l.encode())
		}
	})
}

package storage

import (
	"maps"
	"testing"
)

func FuzzMarkSlot(f *testing.F) {
	f.Add(uint64(7), int64(4711), uint32(1), uint16(0), []byte{1})
	f.Add(uint64(0), int64(0), uint32(0), uint16(4), []byte{0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, serial uint64, length int64, sum uint32, at uint16, garbage []byte) {
		decodeSlot(garbage)
		want := map[string]mark{"000002.log": {length, sum}, "MANIFEST-000001": {}}
		slot := encodeSlot(serial, want)
		if _, _, ok := decodeSlot(slot); !ok {
			t.Fatal("a sound slot is refused")
		}
		copy(slot[at%markSlotBytes:], garbage)
		if gotSerial, got, ok := decodeSlot(slot); ok && (gotSerial != serial || !maps.Equal(got, want)) {
			t.Errorf("a damaged slot is read as %d, %v", gotSerial, got)
		}
	})
}

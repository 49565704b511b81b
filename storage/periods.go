package storage

import "encoding/binary"

// PeriodKey appends the key of a name within a period. Such keys are kept only
// for a while, and a whole period of them goes at once.
func PeriodKey(dst []byte, period uint32, name []byte) []byte {
	return append(binary.BigEndian.AppendUint32(append(dst, periodTag), period), name...)
}

// DropPeriods removes the keys of every period before this one.
func (b *Batch) DropPeriods(before uint32) {
	b.DeleteRange([]byte{periodTag}, PeriodKey(nil, before, nil))
}

package exec

import (
	"bytes"

	"github.com/weirdb/weir/sql/types"
)

// Probes returns how many ranges of its index a scan reads.
func (s *Scan) Probes() int {
	if s.Keys == nil {
		return 1
	}
	return s.Keys.Len
}

// AppendProbe appends what the index entries of one probe start with.
func (s *Scan) AppendProbe(dst []byte, probe int) []byte {
	if s.Keys != nil {
		for _, column := range s.Keys.Columns {
			dst = column.Key(dst, probe)
		}
	}
	return dst
}

// Range turns two copies of a probe's prefix, in place, into the first key that the scan reads and the one after its last.
func (s *Scan) Range(low, high []byte) (_, _ []byte) {
	if s.Low.Value != nil {
		if low = s.Low.Value.Key(low, 0); !s.Low.Inclusive {
			low = successor(low)
		}
	}
	switch {
	case s.High.Value != nil:
		if high = s.High.Value.Key(high, 0); s.High.Inclusive {
			high = successor(high)
		}
	case s.Low.Value != nil:
		// NULLs sort last, and are in no range.
		null := types.Vector{Type: s.Low.Value.Type}
		null.AppendNull()
		high = null.Key(high, 0)
	default:
		high = successor(high)
	}
	if bytes.Compare(low, high) > 0 {
		low = append(low[:0], high...)
	}
	return low, high
}

// successor turns prefix, in place, into the least key above all that start with it.
func successor(prefix []byte) []byte {
	for prefix[len(prefix)-1] == 0xff {
		prefix = prefix[:len(prefix)-1]
	}
	prefix[len(prefix)-1]++
	return prefix
}

package aggregate

import (
	"math/bits"
	"math/rand/v2"
	"sync/atomic"
)

const minSlots = 16

// hashSeed differs in each process, so that no input collides by design.
var hashSeed = rand.Uint64()

func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
	return high ^ low
}

// finishHash spreads keys that differ in a regular way, such as whole hours.
func finishHash(hash uint64) uint64 { return mix(hash, hashSeed) }

// slots maps hashes to ids by linear probing, and is at most half full. A slot
// is zero, or has id+1 in the bits of the mask and part of the hash above them.
//
// Slots are only ever filled, so frozen copies share the array with its writer,
// and ignore the ids that are newer than they are.
type slots struct {
	cells  []uint32
	shared bool
}

func (s *slots) mask() uint32 { return uint32(len(s.cells) - 1) }

func home(hash uint64) uint32 { return uint32(hash >> 32) }

func (s *slots) fill(at uint32, hash uint64, id int32) {
	cell := uint32(hash)&^s.mask() | uint32(id+1)
	if s.shared {
		atomic.StoreUint32(&s.cells[at], cell)
	} else {
		s.cells[at] = cell
	}
}

// reserve makes room for more ids beside the present ones.
func (s *slots) reserve(present, more int, hashOf func(id int32) uint64) {
	need := 2 * (present + more)
	if need <= len(s.cells) {
		return
	}
	*s = slots{cells: allocate[uint32](max(minSlots, 1<<bits.Len(uint(need-1))))}
	mask := s.mask()
	for id := range int32(present) {
		hash := hashOf(id)
		at := home(hash) & mask
		for s.cells[at] != 0 {
			at = (at + 1) & mask
		}
		s.fill(at, hash, id)
	}
}

// reset empties the slots at a cost that goes with their last use.
func (s *slots) reset(present int) {
	if s.shared || len(s.cells) > 64*(present+minSlots) {
		*s = slots{}
	}
	clear(s.cells)
}

package aggregate

import (
	"math/bits"
	"math/rand/v2"
	"sync/atomic"

	"github.com/weirdb/weir/sql/types"
)

const minSlots = 16

// The seeds differ in each process, so that no input collides by design.
var hashSeed, pairSeed = rand.Uint64(), rand.Uint64() | 1

func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
	return high ^ low
}

// mixPair is mix for two words, in one multiplication.
func mixPair(hash, first, second, seed uint64) uint64 {
	high, low := bits.Mul64(hash^first, second^seed)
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
	if need := 2 * (present + more); need > len(s.cells) {
		s.grow(present, need, hashOf)
	}
}

func (s *slots) grow(present, need int, hashOf func(id int32) uint64) {
	*s = slots{cells: allocate[uint32](max(minSlots, 1<<bits.Len(uint(need-1))))}
	// New memory that is read before it is written faults twice, and the second fault interrupts the other cores.
	clear(s.cells)
	var hashes [256]uint64
	var cells [len(hashes)]int32
	for first := 0; first < present; first += len(hashes) {
		some := hashes[:min(len(hashes), present-first)]
		for i := range some {
			some[i] = hashOf(int32(first + i))
		}
		s.fetchHomes(some, cells[:])
		for i, hash := range some {
			s.fill(s.vacancy(hash), hash, int32(first+i))
		}
	}
}

func (s *slots) vacancy(hash uint64) uint32 {
	at := home(hash) & s.mask()
	for s.cells[at] != 0 {
		at = (at + 1) & s.mask()
	}
	return at
}

// next returns the first id below count, from a slot on, that may have some hash, and its slot.
// It is -1, with a vacant slot, if there is none.
func (s *slots) next(hash uint64, at uint32, count int32) (int32, uint32) {
	for mask := s.mask(); ; at++ {
		cell := atomic.LoadUint32(&s.cells[at&mask])
		if id := int32(cell&mask) - 1; cell == 0 || cell^uint32(hash) <= mask && id < count {
			return id, at & mask
		}
	}
}

// likely returns the first id that next gives for each of the chosen hashes, for those that have one. It reuses ids.
func (s *slots) likely(ids []int32, hashes []uint64, chosen []int32, count int32) []int32 {
	ids = ids[:0]
	for _, i := range chosen {
		if id, _ := s.next(hashes[i], home(hashes[i]), count); id >= 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// fetchHomes sets out to the first slot of each hash, and starts to fetch those.
func (s *slots) fetchHomes(hashes []uint64, out []int32) {
	mask := s.mask()
	out = out[:len(hashes)]
	for i, hash := range hashes {
		out[i] = int32(home(hash) & mask)
	}
	fetch(s.cells, out)
}

// guess picks for each hash the likelier id of its first two slots, out of count, which is not 0.
// It does not branch on what it loads, which is as good as random.
func (s *slots) guess(hashes []uint64, guesses []int32, count int32) {
	s.fetchHomes(hashes, guesses)
	cells, mask, last := s.cells, s.mask(), int64(count-1)
	guesses = guesses[:len(hashes)]
	for i, hash := range hashes {
		cell, next := atomic.LoadUint32(&cells[guesses[i]]), atomic.LoadUint32(&cells[uint32(guesses[i]+1)&mask])
		differs := -uint32(types.BoolInt(cell^uint32(hash) > mask))
		id := int64((cell^(cell^next)&differs)&mask) - 1
		// Any id will do for an empty slot, or for one that is newer than a frozen copy.
		guesses[i] = int32(id &^ ((id | (last - id)) >> 63))
	}
}

// reset empties the slots at a cost that goes with their last use.
func (s *slots) reset(present int) {
	if s.shared || len(s.cells) > 64*(present+minSlots) {
		*s = slots{}
	}
	clear(s.cells)
}

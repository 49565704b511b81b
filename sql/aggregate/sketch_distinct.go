package aggregate

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"
	"unsafe"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	define("approx_count_distinct(any) int8", buildDistinctEstimate).ignoresRepeats = true
}

// A code is the top 26 bits of a value's hash and, in 6 bits, the rank of the
// others: one more than their leading zeros. Codes are stored.
const (
	// registerBits gives a standard error of 1.04 / sqrt(2^14), or 0.81%.
	registerBits = 14
	rankBits     = 6
	rankMask     = 1<<rankBits - 1
	prefixBits   = 32 - rankBits
	// maxCodes is the most codes that take no more room than the registers.
	maxCodes = 1 << registerBits / 8
	// denseCode, which no value has, says that a tally's codes stand for registers.
	denseCode = 0
)

// codeOf hashes with the SplitMix64 finalizer, which is the same in every process.
func codeOf(value item) uint32 {
	hash := value.word + 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>30) * 0xbf58476d1ce4e5b9
	hash = (hash ^ hash>>27) * 0x94d049bb133111eb
	hash ^= hash >> 31
	return uint32(hash>>32)&^rankMask | uint32(bits.LeadingZeros64(hash<<prefixBits|1<<(prefixBits-1))+1)
}

// A distinctSketch is a HyperLogLog. While it has seen few values it keeps their
// codes instead, and so counts them all but exactly. Its estimate depends only
// on the set of values, not on their order or on how they were merged.
type distinctSketch struct {
	registers *[1 << registerBits]uint8
	// codes may have repeats, which compact drops.
	codes []uint32
}

func (s *distinctSketch) clone() object {
	copied := *s
	if copied.codes = slices.Clone(s.codes); s.registers != nil {
		copied.registers = new(*s.registers)
	}
	return &copied
}

func (s *distinctSketch) size() int {
	if s.registers != nil {
		return int(unsafe.Sizeof(*s)) + len(s.registers)
	}
	return int(unsafe.Sizeof(*s)) + 4*cap(s.codes)
}

func (s *distinctSketch) add(code uint32) {
	if s.registers != nil {
		rank := uint8(code&rankMask) + prefixBits - registerBits
		if middle := code &^ rankMask << registerBits; middle != 0 {
			rank = uint8(bits.LeadingZeros32(middle) + 1)
		}
		register := &s.registers[code>>(32-registerBits)]
		*register = max(*register, rank)
		return
	}
	if len(s.codes) == cap(s.codes) {
		if s.compact(); s.registers != nil {
			s.add(code)
			return
		}
		s.codes = slices.Grow(s.codes, max(len(s.codes), 4))
	}
	s.codes = append(s.codes, code)
}

// compact drops repeated codes, and turns to registers if too many are left.
func (s *distinctSketch) compact() {
	if len(s.codes) < 2 {
		return
	}
	scratch := codeSets.Get().(*[]uint32)
	defer codeSets.Put(scratch)
	width := bits.Len(uint(4 * len(s.codes)))
	*scratch = types.Resized(*scratch, 1<<width)
	seen, kept := *scratch, s.codes[:0]
	clear(seen)
	for _, code := range s.codes {
		at := int(mix(hashSeed, uint64(code)) >> (64 - width))
		for seen[at] != 0 && seen[at] != code {
			at = (at + 1) & (len(seen) - 1)
		}
		if seen[at] == 0 {
			seen[at], kept = code, append(kept, code)
		}
	}
	if s.codes = kept; len(kept) > maxCodes {
		s.makeDense()
	}
}

// codeSets holds the hash sets of compact, in which zero is free.
var codeSets = sync.Pool{New: func() any { return new([]uint32) }}

// compacted returns a compact sketch of the same values, and leaves s, which others may be reading, as it is.
func (s *distinctSketch) compacted() *distinctSketch {
	if s.registers == nil {
		s = &distinctSketch{codes: slices.Clone(s.codes)}
		s.compact()
	}
	return s
}

func (s *distinctSketch) makeDense() {
	if s.registers == nil {
		old := *s
		*s = distinctSketch{registers: new([1 << registerBits]uint8)}
		s.merge(&old)
	}
}

func (s *distinctSketch) merge(other *distinctSketch) {
	for _, code := range other.codes {
		s.add(code)
	}
	if other.registers != nil {
		s.makeDense()
		for i, rank := range other.registers {
			s.registers[i] = max(s.registers[i], rank)
		}
	}
}

// all yields codes that make the same sketch.
func (s *distinctSketch) all(yield func(code uint32) bool) {
	s = s.compacted()
	for _, code := range s.codes {
		if !yield(code) {
			return
		}
	}
	if s.registers == nil || !yield(denseCode) {
		return
	}
	for i, rank := range s.registers {
		low := uint32(rank) - (prefixBits - registerBits)
		if rank <= prefixBits-registerBits {
			low = 1<<(32-registerBits-rank) | 1
		}
		if rank > 0 && !yield(uint32(i)<<(32-registerBits)|low) {
			return
		}
	}
}

// estimate uses Ertl's improved estimator, which needs no table of biases.
func (s *distinctSketch) estimate() int64 {
	if s = s.compacted(); s.registers == nil {
		return int64(len(s.codes))
	}
	var histogram [256]int32
	for _, rank := range s.registers {
		histogram[rank]++
	}
	const registers = 1 << registerBits
	sum := 0.0
	for rank := 64; rank > 0; rank-- {
		sum = (sum + float64(histogram[rank])) / 2
	}
	empty := float64(histogram[0]) / registers
	sigma := empty
	for weight := 1.0; weight < registers*registers; weight *= 2 {
		empty *= empty
		sigma += float64(empty * weight)
	}
	return int64(math.Round(registers * registers / (2 * math.Ln2) / (sum + float64(registers*sigma))))
}

func (s *distinctSketch) encode(dst []byte) []byte {
	if s = s.compacted(); s.registers != nil {
		return append(dst, s.registers[:]...)
	}
	for _, code := range s.codes {
		dst = binary.LittleEndian.AppendUint32(dst, code)
	}
	return dst
}

func buildDistinctEstimate(r *request) finisher {
	sketchOf := r.distinctSketch()
	return func(c *cells, out *types.Vector, _ *expr.Env) error {
		for i := range c.entries {
			out.Ints[i] = 0
			if sketch := sketchOf(c, i); sketch != nil {
				out.Ints[i] = sketch.estimate()
			}
		}
		return nil
	}
}

// distinctSketch returns the means to read a group's sketch, which may be nil.
func (r *request) distinctSketch() func(c *cells, i int) *distinctSketch {
	if r.use != Retractable {
		at := r.state("distinct sketch", 0, func(at place) accumulator { return distinctSketcher(at) })
		return func(c *cells, i int) *distinctSketch { return peek[distinctSketch](c, i, at) }
	}
	codes := tallied(r.state("code tally", 0, func(at place) accumulator { return codeTally{tallied(at)} }))
	return func(c *cells, i int) *distinctSketch {
		sketch := new(distinctSketch)
		for code := range codes.of(c, i).all {
			if code.word == denseCode {
				sketch.makeDense()
			} else {
				sketch.add(uint32(code.word))
			}
		}
		return sketch
	}
}

type distinctSketcher place

func (a distinctSketcher) add(c *cells, args []*types.Vector) error {
	values := itemizer{values: args[0]}
	for i := range c.entries {
		change[distinctSketch](c, i, place(a)).add(codeOf(values.item(i)))
	}
	return nil
}

func (a distinctSketcher) merge(c, from *cells) {
	for i := range c.entries {
		switch later := peek[distinctSketch](from, i, place(a)); {
		case later == nil:
		case peek[distinctSketch](c, i, place(a)) == nil:
			c.put(i, place(a), later.clone())
		default:
			change[distinctSketch](c, i, place(a)).merge(later)
		}
	}
}

func (distinctSketcher) decode(data []byte) (object, error) {
	s := new(distinctSketch)
	switch {
	case len(data) == 1<<registerBits && slices.Max(data) <= 64-registerBits+1:
		s.registers = new([1 << registerBits]uint8(data))
	case len(data)%4 != 0 || len(data) > 4*maxCodes:
		return nil, errDamaged
	default:
		s.codes = make([]uint32, 0, len(data)/4)
		for code := range slices.Chunk(data, 4) {
			if rank := code[0] & rankMask; rank == 0 || rank > 64-prefixBits+1 {
				return nil, errDamaged
			}
			s.add(binary.LittleEndian.Uint32(code))
		}
	}
	return s, nil
}

// A codeTally counts each code, so that values can leave a distinctSketch.
type codeTally struct{ tallied }

func (a codeTally) add(c *cells, args []*types.Vector) error {
	values := itemizer{values: args[0]}
	a.addEach(c, func(i int) item { return item{word: uint64(codeOf(values.item(i)))} }, addOnce)
	return nil
}

func (a codeTally) lift(c, from *cells, source state) {
	for i := range c.entries {
		if sketch := peek[distinctSketch](from, i, source.at); sketch != nil {
			codes := change[tally](c, i, place(a.tallied))
			for code := range sketch.all {
				codes.add(item{word: uint64(code)}, 1)
			}
		}
	}
}

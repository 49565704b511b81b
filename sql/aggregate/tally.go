package aggregate

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"
)

const (
	minLeafCells = 4
	// maxLeafCells bounds what one change copies of a tally that has been cloned.
	maxLeafCells = 2048
	branchBits   = 4
)

// A tally counts items, and drops those whose count returns to zero. It is a
// trie of small hash tables, so a clone shares all that neither side changes.
type tally struct {
	root       tallyNode
	len, bytes int
	// owner marks the nodes that this tally may change in place.
	owner uint64
	// cloned is set, perhaps by several readers at once, when another tally shares the nodes.
	cloned atomic.Bool
}

// A tallyNode has either children, picked by the top bits of a hash, or cells.
type tallyNode struct {
	cells []tallyCell
	// salt places the cells. It differs between leaves, or copying one in order would crowd another.
	salt     uint64
	owner    uint64
	children *[1 << branchBits]tallyNode
	used     int
	// texts is nil until an item has a text, and then lies in step with cells.
	texts []string
}

// A tallyCell is free if its count is zero.
type tallyCell struct {
	word  uint64
	count int64
}

var lastOwner atomic.Uint64

func (t *tally) clone() object {
	t.cloned.Store(true)
	return &tally{root: t.root, len: t.len, bytes: t.bytes, owner: lastOwner.Add(1)}
}

func (t *tally) size() int { return int(unsafe.Sizeof(*t)) + t.bytes }

func (t *tally) add(added item, count int64) {
	if t.cloned.Load() {
		t.owner = lastOwner.Add(1)
		t.cloned.Store(false)
	}
	hash := mix(hashSeed, added.word)
	for n, rest, depth := &t.root, hash, 0; ; {
		if n.owner != t.owner {
			n.copyFor(t.owner)
		}
		switch {
		case n.children != nil:
			n, rest, depth = &n.children[rest>>(64-branchBits)], rest<<branchBits, depth+branchBits
		case 4*n.used >= 3*len(n.cells):
			t.grow(n, depth)
		default:
			t.addToLeaf(n, hash, added, count)
			return
		}
	}
}

func (n *tallyNode) copyFor(owner uint64) {
	n.owner, n.cells, n.texts = owner, slices.Clone(n.cells), slices.Clone(n.texts)
	if n.children != nil {
		n.children = new(*n.children)
	}
}

func (n *tallyNode) home(hash uint64) int { return int(hash*n.salt>>32) & (len(n.cells) - 1) }

func (n *tallyNode) item(at int) item {
	if n.texts == nil {
		return item{word: n.cells[at].word}
	}
	return item{n.cells[at].word, n.texts[at]}
}

func (t *tally) addToLeaf(n *tallyNode, hash uint64, added item, count int64) {
	at, mask := n.home(hash), len(n.cells)-1
	for ; n.cells[at].count != 0; at = (at + 1) & mask {
		if cell := &n.cells[at]; cell.word == added.word && n.item(at).text == added.text {
			if cell.count += count; cell.count == 0 {
				t.len, t.bytes = t.len-1, t.bytes-len(added.text)
				n.vacate(at)
			}
			return
		}
	}
	if added.text != "" {
		added.text = strings.Clone(added.text)
	}
	t.len, t.bytes = t.len+1, t.bytes+len(added.text)
	t.fill(n, at, added, count)
}

func (t *tally) fill(n *tallyNode, at int, added item, count int64) {
	n.cells[at], n.used = tallyCell{added.word, count}, n.used+1
	if added.text == "" {
		return
	}
	if n.texts == nil {
		n.texts = make([]string, len(n.cells))
		t.bytes += stringHeaderBytes * len(n.texts)
	}
	n.texts[at] = added.text
}

// vacate frees a cell, and moves back those that had to probe past it.
func (n *tallyNode) vacate(free int) {
	mask := len(n.cells) - 1
	for at := (free + 1) & mask; n.cells[at].count != 0; at = (at + 1) & mask {
		if home := n.home(mix(hashSeed, n.cells[at].word)); (at-home)&mask >= (at-free)&mask {
			if n.cells[free] = n.cells[at]; n.texts != nil {
				n.texts[free] = n.texts[at]
			}
			free = at
		}
	}
	if n.cells[free], n.used = (tallyCell{}), n.used-1; n.texts != nil {
		n.texts[free] = ""
	}
}

// grow gives a full leaf, under depth bits of the hash, more cells or else children.
func (t *tally) grow(n *tallyNode, depth int) {
	old := *n
	t.bytes -= int(unsafe.Sizeof(tallyCell{}))*len(old.cells) + stringHeaderBytes*len(old.texts)
	if len(old.cells) < maxLeafCells || depth >= 32 {
		*n = t.newLeaf(old.used + 1)
	} else {
		*n = tallyNode{owner: t.owner, children: new([1 << branchBits]tallyNode)}
		t.bytes += int(unsafe.Sizeof(*n.children))
		var shares [1 << branchBits]int
		for moved := range old.all {
			shares[mix(hashSeed, moved.word)<<depth>>(64-branchBits)]++
		}
		for i, share := range shares {
			n.children[i] = t.newLeaf(share + 1)
		}
	}
	for from, cell := range old.cells {
		if cell.count == 0 {
			continue
		}
		hash, leaf := mix(hashSeed, cell.word), n
		if n.children != nil {
			leaf = &n.children[hash<<depth>>(64-branchBits)]
		}
		at := leaf.home(hash)
		for leaf.cells[at].count != 0 {
			at = (at + 1) & (len(leaf.cells) - 1)
		}
		t.fill(leaf, at, old.item(from), cell.count)
	}
}

func (t *tally) newLeaf(items int) tallyNode {
	cells := max(minLeafCells, 1<<bits.Len(uint(items*4/3)))
	t.bytes += int(unsafe.Sizeof(tallyCell{})) * cells
	return tallyNode{cells: make([]tallyCell, cells), salt: rand.Uint64() | 1, owner: t.owner}
}

// all yields each item and its count, in no set order. t may be nil.
func (t *tally) all(yield func(item, int64) bool) {
	if t != nil {
		t.root.walk(yield)
	}
}

func (n *tallyNode) all(yield func(item, int64) bool) { n.walk(yield) }

func (n *tallyNode) walk(yield func(item, int64) bool) bool {
	for i := 0; n.children != nil && i < len(n.children); i++ {
		if !n.children[i].walk(yield) {
			return false
		}
	}
	for at, cell := range n.cells {
		if cell.count != 0 && !yield(n.item(at), cell.count) {
			return false
		}
	}
	return true
}

func (t *tally) encode(dst []byte) []byte {
	for counted, count := range t.all {
		if counted.text == "" {
			dst = binary.LittleEndian.AppendUint64(binary.AppendVarint(dst, 2*count), counted.word)
		} else {
			dst = append(binary.LittleEndian.AppendUint32(binary.AppendVarint(dst, 2*count+1), uint32(len(counted.text))), counted.text...)
		}
	}
	return dst
}

// A tallied is the part that all accumulators of a tally share.
type tallied place

func (a tallied) of(c *cells, i int) *tally { return peek[tally](c, i, place(a)) }

func (a tallied) merge(c, from *cells) { a.mergeFrom(c, from, a) }

func (a tallied) mergeFrom(c, from *cells, source tallied) {
	for i := range c.entries {
		switch later := source.of(from, i); {
		case later == nil:
		case a.of(c, i) == nil:
			c.put(i, place(a), later.clone())
		default:
			into := change[tally](c, i, place(a))
			for counted, count := range later.all {
				into.add(counted, count)
			}
		}
	}
}

func (a tallied) negate(c *cells) {
	for i := range c.entries {
		if old := a.of(c, i); old != nil {
			negated := new(tally)
			for counted, count := range old.all {
				negated.add(counted, -count)
			}
			c.put(i, place(a), negated)
		}
	}
}

func (tallied) decode(data []byte) (object, error) {
	t := new(tally)
	for len(data) > 0 {
		head, n := binary.Varint(data)
		if n <= 0 || head>>1 == 0 {
			return nil, errDamaged
		}
		text, rest, hasText := cutSized(data[n:])
		switch {
		case head&1 == 1 && hasText:
			t.add(textItem(string(text), hashSeed), head>>1)
			data = rest
		case head&1 == 0 && len(data) >= n+wordBytes:
			t.add(item{word: binary.LittleEndian.Uint64(data[n:])}, head>>1)
			data = data[n+wordBytes:]
		default:
			return nil, errDamaged
		}
	}
	return t, nil
}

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
	// Words are held back from minPending items on, and at most maxPending at a time.
	minPending, maxPending = 8, 1024
)

// A tally counts items, and drops those whose count returns to zero. It is a
// trie of small hash tables, so a clone shares all that neither side changes.
type tally struct {
	root       tallyNode
	len, bytes int
	// pending are words that addLater has taken, and len does not count yet.
	pending []uint64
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
	copied := &tally{root: t.root, len: t.len, bytes: t.bytes, pending: t.pending, owner: lastOwner.Add(1)}
	copied.settle(0)
	return copied
}

func (t *tally) size() int { return int(unsafe.Sizeof(*t)) + t.bytes + wordBytes*cap(t.pending) }

// addLater adds a word once. While most words prove new it holds back more and more
// of them, since a run of them goes into a table of the right size with few cache misses.
func (t *tally) addLater(word uint64) {
	if len(t.pending) < cap(t.pending) {
		t.pending = append(t.pending, word)
		return
	}
	before, held := t.len, t.pending
	t.settle(0)
	t.add(item{word: word}, 1)
	if t.pending = held[:0]; t.len > minPending && 8*(t.len-before) > 7*len(held) && len(held) < maxPending {
		t.pending = make([]uint64, 0, min(max(8*len(held), 2*minPending), maxPending))
	}
}

// settle adds the pending words, and makes room for more items that are likely to be new.
func (t *tally) settle(more int) {
	if len(t.pending) == 0 {
		t.pending = nil
		return
	}
	t.own()
	if n, need := &t.root, t.len+len(t.pending)+more; n.children == nil && 4*need >= 3*len(n.cells) {
		t.grow(n, 0, min(need, 3*maxLeafCells/4-1))
	}
	for _, word := range t.pending {
		t.add(item{word: word}, 1)
	}
	t.pending = nil
}

// own makes sure that no node which a clone shares is marked as t's.
func (t *tally) own() {
	if t.cloned.Load() {
		t.owner = lastOwner.Add(1)
		t.cloned.Store(false)
	}
}

// touch loads the cell where the search for a word starts. A loop of these
// has no branch on what it loads, so that their cache misses overlap.
func (t *tally) touch(word uint64) int64 {
	hash, n := mix(hashSeed, word), &t.root
	for rest := hash; n.children != nil; rest <<= branchBits {
		n = &n.children[rest>>(64-branchBits)]
	}
	if len(n.cells) == 0 {
		return 0
	}
	return n.cells[n.home(hash)].count
}

func (t *tally) add(added item, count int64) {
	t.own()
	hash := mix(hashSeed, added.word)
	for n, rest, depth := &t.root, hash, 0; ; {
		if n.owner != t.owner {
			n.copyFor(t.owner)
		}
		switch {
		case n.children != nil:
			n, rest, depth = &n.children[rest>>(64-branchBits)], rest<<branchBits, depth+branchBits
		case 4*n.used >= 3*len(n.cells):
			t.grow(n, depth, n.used+1)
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

// grow gives a leaf, under depth bits of the hash, cells for so many items, or else children.
func (t *tally) grow(n *tallyNode, depth, items int) {
	old := *n
	t.bytes -= int(unsafe.Sizeof(tallyCell{}))*len(old.cells) + stringHeaderBytes*len(old.texts)
	if len(old.cells) < maxLeafCells || depth >= 32 {
		*n = t.newLeaf(max(items, old.used))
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
	leaf := tallyNode{cells: make([]tallyCell, cells), salt: rand.Uint64() | 1, owner: t.owner}
	// New memory that is read before it is written takes two page faults, not one.
	clear(leaf.cells)
	return leaf
}

// all yields each item and its count, in no set order. A pending one may come again. t may be nil.
func (t *tally) all(yield func(item, int64) bool) {
	if t == nil || !t.root.walk(yield) {
		return
	}
	for _, word := range t.pending {
		if !yield(item{word: word}, 1) {
			return
		}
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

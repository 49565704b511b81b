package exec

import (
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

// A keySet numbers the distinct rows that it is given.
type keySet struct {
	*aggregate.Index
	run      *run
	keyTypes []types.Type
	memory   spill.Account
	groups   []int32
	fresh    []int32
}

func (c *compiler) newKeySet(keyTypes []types.Type) *keySet {
	return &keySet{Index: aggregate.NewIndex(keyTypes), run: c.run, keyTypes: keyTypes, memory: c.run.account()}
}

func (s *keySet) free() {
	s.Index = aggregate.NewIndex(s.keyTypes)
	s.memory.Release()
}

// fits reports whether the keys, with so many more bytes for each, may stay in memory.
func (s *keySet) fits(overhead int) bool { return s.run.fits(&s.memory, s.Size()+overhead*s.Len()) }

// keep is insert for a set that cannot spill.
func (s *keySet) keep(keys *types.Batch, what string) error {
	s.insert(keys)
	return s.run.need(&s.memory, s.Size(), what)
}

// insert sets s.groups to the number of each row, and s.fresh to the rows that are new.
func (s *keySet) insert(keys *types.Batch) {
	unseen := int32(s.Len())
	s.groups, s.fresh = s.Insert(keys.Columns, keys.Len, s.groups), s.fresh[:0]
	for row, group := range s.groups {
		if group == unseen {
			s.fresh = append(s.fresh, int32(row))
			unseen++
		}
	}
}

type distinct struct {
	operator
	columns      []types.Type
	seen         *keySet
	keys, output *picker
	// leftover is nil while seen takes new keys. It numbers its rows by count, and firsts has those that are wanted.
	leftover *leftover
	count    int64
	firsts   *sorter
}

func (c *compiler) distinct(node *plan.Distinct) operator {
	layout := node.Input.Output()
	return &distinct{
		operator: c.operator(node.Input), columns: plan.TypesOf(layout), seen: c.newKeySet(plan.TypesOf(node.Keys)),
		keys: newPicker(layout, node.Keys), output: newPicker(layout, node.Columns),
	}
}

func (d *distinct) open() error {
	d.dropLeftover()
	d.seen.Reset()
	return d.operator.open()
}

func (d *distinct) close() {
	d.dropLeftover()
	d.operator.close()
}

func (d *distinct) dropLeftover() {
	if d.leftover.close(); d.firsts != nil {
		d.firsts.reset()
	}
	d.leftover, d.firsts = nil, nil
}

func (d *distinct) next() (*types.Batch, error) {
	for d.firsts == nil {
		batch, err := d.operator.next()
		switch {
		case err != nil || batch == nil && d.leftover == nil:
			return nil, err
		case batch == nil:
			err = d.sortLeftover()
		case d.leftover != nil:
			err = d.leftover.sift(d.seen, d.keys.all(batch), batch, func() int64 { d.count++; return d.count })
		default:
			if d.seen.insert(d.keys.all(batch)); !d.seen.fits(0) {
				d.leftover = d.seen.run.newLeftover(d.columns)
			}
			if len(d.seen.fresh) > 0 {
				return d.output.subset(batch, d.seen.fresh), nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
	rows, err := d.firsts.next()
	if rows == nil || err != nil {
		return nil, err
	}
	return d.output.all(rows), nil
}

// A concatenation is UNION ALL.
type concatenation struct {
	branches []operator
	at       int
}

func (c *compiler) append(node *plan.Append) operator {
	all := &concatenation{}
	for _, branch := range node.Branches {
		all.branches = append(all.branches, c.branch(branch))
	}
	return all
}

func (c *concatenation) open() error {
	c.at = 0
	return c.branches[0].open()
}

func (c *concatenation) close() { c.branches[c.at].close() }

func (c *concatenation) next() (*types.Batch, error) {
	for {
		batch, err := c.branches[c.at].next()
		if batch != nil || err != nil || c.at == len(c.branches)-1 {
			return batch, err
		}
		c.close()
		c.at++
		if err := c.branches[c.at].open(); err != nil {
			return nil, err
		}
	}
}

// A setOperation counts the rows of its right side, and streams its left side
// against those counts.
type setOperation struct {
	operator
	right       operator
	except, all bool
	keys        *keySet
	counts      []int
	kept        []int32
	output      *picker
	// leftover is nil while keys takes new ones.
	leftover *leftover
}

func (c *compiler) setOperation(node *plan.SetOperation) operator {
	return &setOperation{
		operator: c.branch(node.Left), right: c.branch(node.Right), except: node.Except, all: node.All,
		keys: c.newKeySet(plan.TypesOf(node.Columns)), output: newPicker(node.Columns, node.Columns),
	}
}

func (s *setOperation) open() error {
	s.leftover.close()
	s.keys.Reset()
	s.counts, s.leftover = s.counts[:0], nil
	err := drain(s.right, func(batch *types.Batch) error {
		err := s.number(batch, rightRow)
		for _, group := range s.keys.groups {
			if group != absent {
				s.counts[group]++
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.operator.open()
}

func (s *setOperation) close() {
	s.leftover.close()
	s.operator.close()
}

// number sets the group of each row, which is absent for one that is set aside.
func (s *setOperation) number(batch *types.Batch, side int64) error {
	if s.leftover != nil {
		return s.leftover.sift(s.keys, batch, batch, func() int64 { return side })
	}
	const countBytes = 16
	if s.insert(batch); !s.keys.fits(countBytes) {
		s.leftover = s.keys.run.newLeftover(s.keys.keyTypes)
	}
	return nil
}

func (s *setOperation) insert(batch *types.Batch) {
	s.keys.insert(batch)
	s.counts = append(s.counts, make([]int, len(s.keys.fresh))...)
}

func (s *setOperation) next() (*types.Batch, error) {
	for s.leftover == nil || !s.leftover.reading {
		batch, err := s.operator.next()
		if err != nil || batch == nil && s.leftover == nil {
			return nil, err
		}
		if batch == nil {
			break
		}
		if err := s.number(batch, leftRow); err != nil {
			return nil, err
		}
		s.kept = s.kept[:0]
		for row, group := range s.keys.groups {
			if group != absent && s.keeps(&s.counts[group]) {
				s.kept = append(s.kept, int32(row))
			}
		}
		if len(s.kept) > 0 {
			return s.output.subset(batch, s.kept), nil
		}
	}
	return s.nextLeftover()
}

// keeps decides on a left row, and sets its count for the next that is equal.
func (s *setOperation) keeps(count *int) bool {
	onRight := *count > 0
	switch {
	case s.all:
		*count--
	case s.except:
		*count = 1
	default:
		*count = 0
	}
	return onRight != s.except
}

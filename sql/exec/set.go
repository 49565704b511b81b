package exec

import (
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A keySet numbers the distinct rows that it is given.
type keySet struct {
	*aggregate.Index
	run    *run
	groups []int32
	fresh  []int32
}

func (c *compiler) newKeySet(keyTypes []types.Type) *keySet {
	return &keySet{Index: aggregate.NewIndex(keyTypes), run: c.run}
}

// add sets s.groups to the number of each row, and s.fresh to the rows that are new.
func (s *keySet) add(keys *types.Batch) error {
	unseen := int32(s.Len())
	s.groups, s.fresh = s.Insert(keys.Columns, keys.Len, s.groups), s.fresh[:0]
	for row, group := range s.groups {
		if group == unseen {
			s.fresh = append(s.fresh, int32(row))
			unseen++
		}
	}
	return s.run.hold(s.Size())
}

type distinct struct {
	operator
	seen         *keySet
	keys, output *picker
}

func (c *compiler) distinct(node *plan.Distinct) operator {
	layout := node.Input.Output()
	return &distinct{
		operator: c.operator(node.Input), seen: c.newKeySet(plan.TypesOf(node.Keys)),
		keys: newPicker(layout, node.Keys), output: newPicker(layout, node.Columns),
	}
}

func (d *distinct) open() error {
	d.seen.Reset()
	return d.operator.open()
}

func (d *distinct) next() (*types.Batch, error) {
	for {
		batch, err := d.operator.next()
		if batch == nil || err != nil {
			return nil, err
		}
		if err := d.seen.add(d.keys.all(batch)); err != nil {
			return nil, err
		}
		if len(d.seen.fresh) > 0 {
			return d.output.subset(batch, d.seen.fresh), nil
		}
	}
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
}

func (c *compiler) setOperation(node *plan.SetOperation) operator {
	return &setOperation{
		operator: c.branch(node.Left), right: c.branch(node.Right), except: node.Except, all: node.All,
		keys: c.newKeySet(plan.TypesOf(node.Columns)), output: newPicker(node.Columns, node.Columns),
	}
}

func (s *setOperation) open() error {
	s.keys.Reset()
	s.counts = s.counts[:0]
	err := drain(s.right, func(batch *types.Batch) error {
		err := s.number(batch)
		for _, group := range s.keys.groups {
			s.counts[group]++
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.operator.open()
}

func (s *setOperation) number(batch *types.Batch) error {
	err := s.keys.add(batch)
	s.counts = append(s.counts, make([]int, len(s.keys.fresh))...)
	return err
}

func (s *setOperation) next() (*types.Batch, error) {
	for {
		batch, err := s.operator.next()
		if batch == nil || err != nil {
			return nil, err
		}
		if err := s.number(batch); err != nil {
			return nil, err
		}
		s.kept = s.kept[:0]
		for row, group := range s.keys.groups {
			if s.keeps(&s.counts[group]) {
				s.kept = append(s.kept, int32(row))
			}
		}
		if len(s.kept) > 0 {
			return s.output.subset(batch, s.kept), nil
		}
	}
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

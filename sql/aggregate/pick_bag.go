package aggregate

import "github.com/weirdb/weir/sql/types"

// A rankedBag keeps every row by its rank, so that the next is at hand when the greatest leaves.
type rankedBag struct {
	bagKeeper
	ranking
}

func (a rankedBag) add(c *cells, args []*types.Vector) error {
	var row []byte
	for i := range c.entries {
		row = a.appendRank(row[:0], args[1:], i)
		split := len(row)
		row = args[0].Encode(row, i)
		change[bag](c, i, place(a.bagKeeper)).add(element{string(row), int32(split), 1})
	}
	return nil
}

// winner returns a bag of group i's greatest row alone, or nil. No other can win in a combination.
func (a rankedBag) winner(c *cells, i int) object {
	rows := peek[bag](c, i, place(a.bagKeeper))
	if rows == nil || rows.elements.Len() == 0 {
		return nil
	}
	greatest, _ := rows.elements.Max()
	alone := newBag()
	alone.add(greatest)
	return alone
}

func (a rankedBag) lift(c, from *cells, source state) {
	picked := source.accumulator.(interface{ asPicker() picker }).asPicker()
	scratch := types.NewVector(picked.typ)
	for i, e := range from.entries {
		if *e.word(picked.word) != pickedNothing {
			row, split := picked.appendRow(nil, from, i, scratch)
			change[bag](c, i, place(a.bagKeeper)).add(element{string(row), int32(split), 1})
		}
	}
}

func (a picker) asPicker() picker { return a }

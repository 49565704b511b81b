package aggregate

import "github.com/weirdb/weir/sql/types"

type decimalTotal struct{ types.Decimal }

func (t *decimalTotal) clone() object { return &decimalTotal{t.Decimal} }

func (t *decimalTotal) encode(dst []byte) []byte { return t.Encode(dst) }

type decimalSum place

func (r *request) decimalSum() decimalSum {
	return decimalSum(r.state("numeric sum", 0, func(at place) accumulator { return decimalSum(at) }))
}

func (a decimalSum) add(c *cells, args []*types.Vector) error {
	for i, value := range args[0].Decimals[:len(c.entries)] {
		total := change[decimalTotal](c, i, place(a))
		total.Decimal = total.Add(value)
	}
	return nil
}

func (a decimalSum) merge(c, from *cells) {
	for i := range c.entries {
		if addend := peek[decimalTotal](from, i, place(a)); addend != nil {
			total := change[decimalTotal](c, i, place(a))
			total.Decimal = total.Add(addend.Decimal)
		}
	}
}

func (decimalSum) decode(data []byte) (object, error) {
	value, _, err := types.DecodeDecimal(data)
	return &decimalTotal{value}, err
}

func (a decimalSum) total(c *cells, i int) types.Decimal {
	if total := peek[decimalTotal](c, i, place(a)); total != nil {
		return total.Decimal
	}
	return types.Decimal{}
}

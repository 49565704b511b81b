package types

import "math/big"

// A Decimal is a numeric value. The zero Decimal is 0, and values are immutable.
type Decimal struct {
	coefficient int64
	scale       int32
	large       *big.Int
}

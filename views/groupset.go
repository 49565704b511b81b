package views

import "math/bits"

// A groupSet is a bitmap of group numbers.
type groupSet []uint64

func (s *groupSet) add(groups []int32) {
	set := *s
	for _, group := range groups {
		for int(group/64) >= len(set) {
			set = append(set, 0)
		}
		set[group/64] |= 1 << (group % 64)
	}
	*s = set
}

func (s groupSet) has(group int32) bool {
	return int(group/64) < len(s) && s[group/64]&(1<<(group%64)) != 0
}

func (s groupSet) list() []int32 {
	var groups []int32
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			groups = append(groups, int32(i*64+bits.TrailingZeros64(word)))
		}
	}
	return groups
}

package aggregate

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFindEntriesAgreesWithThePortableVersion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, stride := range []int{1, 5, 8, 33} {
		p := pages{stride: stride}
		for range 3 {
			p.addPage()
		}
		groups := []int32{-1, 0, 3*pageEntries - 1, 3 * pageEntries, 1 << 30}
		for range 100 {
			groups = append(groups, random.Int32N(4*pageEntries))
		}
		for _, n := range []int{0, 1, len(groups)} {
			want := make([]entry, n)
			findEntriesPortable(want, p.directory, groups, stride)
			if got := p.entries(nil, groups[:n]); !slices.Equal(got, want) {
				t.Errorf("stride %d: got %v, want %v", stride, got, want)
			}
		}
	}
}

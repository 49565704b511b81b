package table

import (
	"math"
	"slices"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
)

func sequenceWith(options catalog.SequenceOptions) *catalog.Relation {
	return &catalog.Relation{ID: 20000, Storage: 20000, Name: "s", Kind: catalog.Sequence, Sequence: &options}
}

func TestSequenceLimits(t *testing.T) {
	disk := openDisk(t, t.TempDir())
	defer disk.Close()
	for _, test := range []struct {
		options catalog.SequenceOptions
		want    []int64
	}{
		{catalog.SequenceOptions{First: 1, Increment: 2, Min: 1, Max: 4}, []int64{1, 3}},
		{catalog.SequenceOptions{First: 2, Increment: 2, Min: 1, Max: 4, Cycle: true}, []int64{2, 4, 1, 3, 1}},
		{catalog.SequenceOptions{First: -1, Increment: -1, Min: -2, Max: 0, Cycle: true}, []int64{-1, -2, 0, -1, -2}},
		{
			catalog.SequenceOptions{First: math.MinInt64, Increment: math.MaxInt64, Min: math.MinInt64, Max: math.MaxInt64},
			[]int64{math.MinInt64, -1, math.MaxInt64 - 1},
		},
	} {
		sequences, err := OpenSequences(disk, catalog.New())
		var got []int64
		for err == nil && len(got) < 5 {
			var value int64
			if value, err = sequences.Next(sequenceWith(test.options)); err == nil {
				got = append(got, value)
			}
		}
		if !slices.Equal(got, test.want) || err != nil && sql.AsError(err).Code != sql.SequenceGeneratorLimitExceeded {
			t.Errorf("%+v gave %v, %v", test.options, got, err)
		}
	}
}

func TestSequenceNeverRepeats(t *testing.T) {
	disk := openDisk(t, t.TempDir())
	defer disk.Close()
	sequence := sequenceWith(catalog.SequenceOptions{First: 1, Increment: 1, Min: 1, Max: math.MaxInt64})
	last, clean := int64(0), true
	for round, draws := range []int{1, 32, 33, 34, 100, 5, 1} {
		sequences, err := OpenSequences(disk, catalog.New().Put(sequence))
		if err != nil {
			t.Fatal(err)
		}
		for range draws {
			value, err := sequences.Next(sequence)
			if err != nil || value <= last || clean && value != last+1 {
				t.Fatalf("round %d: %d, %v follows %d", round, value, err, last)
			}
			last, clean = value, true
		}
		if clean = round >= 4; clean {
			sequences.Close()
		}
	}
}

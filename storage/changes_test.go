package storage_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

// randomKey draws from keys that are prefixes of each other, or differ only after 16 bytes.
func randomKey(random *rand.Rand) []byte {
	key := storage.DataKey(nil, uint32(random.IntN(2)))
	key = append(key, make([]byte, 10*random.IntN(2))...)
	for range random.IntN(6) {
		key = append(key, byte(random.IntN(2)))
	}
	return key
}

func change(random *rand.Rand, changes *storage.Changes, model map[string]string) {
	for range random.IntN(120) {
		key, value := randomKey(random), fmt.Sprint(random.Int())
		if random.IntN(3) == 0 {
			changes.Delete(key)
			delete(model, string(key))
		} else {
			changes.Set(key, []byte(value))
			model[string(key)] = value
		}
	}
}

func checkReader(t *testing.T, random *rand.Rand, reader storage.Reader, model map[string]string) {
	t.Helper()
	bounds := []string{string(randomKey(random)), string(randomKey(random))}
	slices.Sort(bounds)
	keys := reader.Iterate([]byte(bounds[0]), []byte(bounds[1]))
	defer func() { must(t, keys.Close()) }()
	checkBackward(t, reader, model, bounds[0], bounds[1])
	from, valid := "", keys.Next()
	for range 10 {
		var got, want []string
		for ; valid; valid = keys.Next() {
			got = append(got, string(keys.Key()), string(keys.Value()))
		}
		for _, key := range slices.Sorted(maps.Keys(model)) {
			if key >= max(from, bounds[0]) && key < bounds[1] {
				want = append(want, key, model[key])
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("from %q within %q:\ngot  %q\nwant %q", from, bounds, got, want)
		}

		from = string(randomKey(random))
		wanted, present := model[from]
		if value, found, err := reader.Get([]byte(from), nil); err != nil || found != present || string(value) != wanted {
			t.Fatalf("Get(%q) = %q, %v, %v; want %q", from, value, found, err, wanted)
		}
		if from >= bounds[0] && from < bounds[1] {
			if found := keys.Find([]byte(from)); found != present || found && string(keys.Value()) != wanted {
				t.Fatalf("Find(%q) = %v; want %q", from, found, wanted)
			}
		}
		valid = keys.SeekGE([]byte(from))
	}
}

func checkBackward(t *testing.T, reader storage.Reader, model map[string]string, low, high string) {
	t.Helper()
	keys := reader.Iterate([]byte(low), []byte(high))
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(model))) {
		if key >= low && key < high && (!keys.Prev() || string(keys.Key()) != key || string(keys.Value()) != model[key]) {
			t.Fatalf("going back from %q to %q misses %q", high, low, key)
		}
	}
	if keys.Prev() {
		t.Fatalf("going back from %q to %q finds %q", high, low, keys.Key())
	}
	must(t, keys.Close())
}

func TestOverlayAgreesWithAModel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	store := open(t, storagetest.New())
	batch, model := store.NewBatch(), map[string]string{}
	for range 100 {
		var lower, upper storage.Changes
		change(random, &lower, model)
		saved, savedModel := lower.Clone(), maps.Clone(model)
		change(random, &lower, model)
		change(random, &upper, model)
		checkReader(t, random, storage.Overlay(store, &lower, nil, &upper), model)
		checkReader(t, random, storage.Overlay(store, saved), savedModel)

		lower.Merge(&upper)
		empty := batch.Size()
		if batch.Apply(&lower); int64(batch.Size()-empty) > lower.Size() {
			t.Fatalf("Size is %d, but the batch has %d bytes", lower.Size(), batch.Size())
		}
		batch.Commit(false)
		checkReader(t, random, store, model)
	}
}

func BenchmarkChangesMillion(b *testing.B) {
	for name, step := range map[string]uint64{"ascending": 1, "random": 0x9e3779b97f4a7c15} {
		b.Run(name, func(b *testing.B) {
			key, value := storage.DataKey(nil, 1), make([]byte, 32)
			for b.Loop() {
				var changes storage.Changes
				for i := range uint64(1_000_000) {
					key = binary.BigEndian.AppendUint64(key[:storage.DataKeyLen], i*step)
					changes.Set(key, value)
				}
			}
		})
	}
}

func FuzzDecodeChanges(f *testing.F) {
	encode := func(t testing.TB, changes *storage.Changes) (all []byte) {
		must(t, changes.Encode(func(block []byte) error { all = append(all, block...); return nil }))
		return all
	}
	seed := new(storage.Changes)
	change(rand.New(rand.NewPCG(1, 2)), seed, map[string]string{})
	f.Add(encode(f, seed))
	f.Fuzz(func(t *testing.T, block []byte) {
		first, second := new(storage.Changes), new(storage.Changes)
		if first.Decode(block) != nil {
			return
		}
		if must(t, second.Decode(encode(t, first))); !slices.Equal(encode(t, second), encode(t, first)) {
			t.Errorf("%x does not survive a round trip", block)
		}
	})
}

package cluster

import (
	"bytes"
	"io"
	"log/slog"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/storage"
)

// recordsOf makes a journal of two bytes a record. They give its kind, its message, its part and the pause before it.
func recordsOf(data []byte) (records []*kgo.Record) {
	var now time.Time
	for pair := range slices.Chunk(data[:min(len(data), 128)&^1], 2) {
		k := key{[]kind{earlyPart, lastPart, abandoned, heartbeat}[pair[0]%4], messageID{Serial: uint64(pair[0] >> 2 % 4)}, uint32(pair[0] >> 4 % 4)}
		now = now.Add(time.Duration(pair[1]) * time.Second / 2)
		offset := len(records)
		records = append(records, &kgo.Record{Offset: int64(offset), Timestamp: now, Key: k.encode(), Value: []byte{byte(offset)}})
	}
	return records
}

// assemble returns each complete message under its last offset, and where to resume after that.
func assemble(t *testing.T, store *storage.Store, records []*kgo.Record) (messages map[int64]string, resume map[int64]int64) {
	a := assembler{store.NewScratch, map[messageID]*message{}}
	defer a.close()
	messages, resume = map[int64]string{}, map[int64]int64{}
	for _, record := range records {
		m, err := a.add(record, keyOf(record))
		if m != nil {
			var content []byte
			content, err = io.ReadAll(m.source())
			m.close()
			messages[record.Offset], resume[record.Offset] = string(content), a.oldest(record.Offset)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return messages, resume
}

func openStore(t testing.TB) *storage.Store {
	store, err := storage.Open(storage.Options{Dir: t.TempDir(), Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func pair(kind, message, part, halfSeconds byte) []byte {
	return []byte{kind | message<<2 | part<<4, halfSeconds}
}

var (
	interleaved = bytes.Join([][]byte{pair(0, 0, 0, 0), pair(0, 1, 0, 0), pair(1, 2, 0, 0), pair(0, 0, 1, 0), pair(1, 1, 1, 0), pair(1, 0, 2, 0)}, nil)
	// These lack a part, are abandoned, and take too long.
	broken = bytes.Join([][]byte{
		pair(0, 0, 0, 0), pair(1, 0, 2, 0), pair(0, 1, 0, 0), pair(2, 1, 1, 0), pair(0, 2, 0, 0), pair(1, 3, 0, 121), pair(1, 2, 1, 0),
	}, nil)
)

func TestAssembly(t *testing.T) {
	store := openStore(t)
	messages, resume := assemble(t, store, recordsOf(interleaved))
	if !maps.Equal(messages, map[int64]string{2: "\x02", 4: "\x01\x04", 5: "\x00\x03\x05"}) || !maps.Equal(resume, map[int64]int64{2: 0, 4: 0, 5: 5}) {
		t.Errorf("got %#v, to be resumed at %v", messages, resume)
	}
	messages, resume = assemble(t, store, recordsOf(broken))
	if !maps.Equal(messages, map[int64]string{5: "\x05"}) || resume[5] != 5 {
		t.Errorf("got %#v, to be resumed at %v", messages, resume)
	}
	if left, _ := store.ScratchSize(); left != 0 {
		t.Errorf("%d bytes of files are left", left)
	}
}

// A node that restarts after any message must find the same later ones as a node that goes on.
func FuzzAssembly(f *testing.F) {
	f.Add(interleaved)
	f.Add(broken)
	store := openStore(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		records := recordsOf(data)
		all, resume := assemble(t, store, records)
		for applied, from := range resume {
			again, _ := assemble(t, store, records[from:])
			for offset := applied + 1; offset < int64(len(records)); offset++ {
				if again[offset] != all[offset] {
					t.Fatalf("after a restart at %d, offset %d ends %q and not %q", applied, offset, again[offset], all[offset])
				}
			}
		}
	})
}

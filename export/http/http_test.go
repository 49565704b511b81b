package http

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

// textRows returns a run of lines, in blocks of random sizes.
func textRows(random *rand.Rand, lines []string) *target.Rows {
	rows := &target.Rows{First: 1, Columns: []types.Column{{Name: "t", Type: types.Text.Type()}}}
	rows.Next = func(block *target.Block) error {
		if len(lines) == 0 {
			return io.EOF
		}
		batch := rows.NewBatch()
		batch.Len = min(len(lines), 1+random.IntN(50))
		batch.Columns[0].Strings, lines = lines[:batch.Len], lines[batch.Len:]
		block.Batches = [][]byte{batch.Encode(nil)}
		return nil
	}
	return rows
}

func TestBatchesAreFullAndWithinTheirLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		lines := make([]string, 1+random.IntN(200))
		for i := range lines {
			lines[i] = fmt.Sprint(i, strings.Repeat("x", random.IntN(1<<random.IntN(9))))
		}
		config := deploy.HTTP{Format: "csv", BatchRows: 1 + random.Int64N(80), BatchSize: 1 + random.Int64N(900)}
		earlier, next := state{Sending: random.Int64N(int64(len(lines))) * random.Int64N(2)}, int64(1)
		err := newBatcher(New(t.Context(), config, nil), textRows(random, lines), earlier, func(b *batch) error {
			want, size := next, int64(len("t\n")+len(lines[next-1])+1)
			for ; want < int64(len(lines)) && want-next+1 < config.BatchRows; want++ {
				if size += int64(len(lines[want]) + 1); size > config.BatchSize {
					break
				}
			}
			if earlier.Sending >= next {
				want = earlier.Sending
			}
			if body := "t\n" + strings.Join(lines[next-1:want], "\n") + "\n"; b.first != next || b.last != want || string(b.body) != body {
				return fmt.Errorf("got rows %d to %d, want %d to %d", b.first, b.last, next, want)
			}
			next = want + 1
			return nil
		}).run()
		if err != nil || next != int64(len(lines))+1 {
			t.Fatalf("%+v: %v, before row %d of %d", config, err, next, len(lines))
		}
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2024, 3, 1, 9, 30, 0, 0, time.UTC)
	for text, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-1": 0, "120": 2 * time.Minute, "99999999999999999999999": maxPause,
		"Fri, 01 Mar 2024 09:31:00 GMT": time.Minute, "Fri, 01 Mar 2024 09:29:00 GMT": 0, "Sat, 01 Mar 2025 09:31:00 GMT": maxPause,
	} {
		if got := parseRetryAfter(text, now); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func FuzzRetryAfter(f *testing.F) {
	for _, text := range []string{"1", "99999999999999999999", "-5", "Mon, 04 Jan 2027 09:00:30 GMT", "Fri Dec 31 23:59:59 9999"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if pause := parseRetryAfter(text, time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)); pause < 0 || pause > maxPause {
			t.Errorf("%q asks for %v", text, pause)
		}
	})
}

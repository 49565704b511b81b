package file

import (
	"strings"
	"testing"

	"github.com/weirdb/weir/export/target"
)

func TestEscape(t *testing.T) {
	for stream, want := range map[string]string{
		"bid_stream": "bid_stream",
		"Größe-1.x":  "Größe-1.x",
		"../a":       "%2E.%2Fa",
		`/a\b`:       "%2Fa%5Cb",
		"a%2Fb c\n":  "a%252Fb%20c%0A",
		"-rf":        "%2Drf",
		"active":     "%61ctive",
		"Active-s":   "%41ctive-s",
		"active_s":   "active_s",
	} {
		if got := Escape(stream); got != want {
			t.Errorf("Escape(%q) = %q, want %q", stream, got, want)
		}
	}
}

func TestLongNamesFitAndDiffer(t *testing.T) {
	long := strings.Repeat("😀", 30)
	a := seriesName(target.Source{Stream: long + "a", Generation: 1 << 62})
	b := seriesName(target.Source{Stream: long + "b", Generation: 1 << 62})
	if a == b || len(activePrefix+a+".jsonl.zst")+rowDigits > 255 {
		t.Errorf("got %q and %q", a, b)
	}
}

// FuzzNames wants any stream's file to stay in its folder, and to be told from all other entries there.
func FuzzNames(f *testing.F) {
	f.Add("../active-é", uint32(7), "s-1-00000000000000000001.csv.gz", []byte(`{"active":{"first":1,"last":2,"length":9},"closed":[{"first":3}]}`))
	f.Fuzz(func(t *testing.T, stream string, first uint32, entry string, state []byte) {
		source := target.Source{Stream: stream, Generation: 1767225600000000}
		_, _ = decodeState(source, target.Cursor{State: state})
		_, _ = firstRow("s-1-", entry)
		active, finished := numbered{}.Names(Start{Source: source, First: int64(first), Extension: ".jsonl.zst"})
		if len(active) > 255 || strings.ContainsAny(active, "/\\\x00") || strings.HasPrefix(finished, ".") || strings.HasPrefix(finished, activePrefix) {
			t.Errorf("%q gives %q", stream, active)
		}
		if row, ok := firstRow(seriesName(source), finished); !ok || row != int64(first) || (numbered{}).Owns(source, active) {
			t.Errorf("%q is read as row %d, %v", finished, row, ok)
		}
	})
}

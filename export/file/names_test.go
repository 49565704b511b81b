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

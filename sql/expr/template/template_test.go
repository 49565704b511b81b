package template

import (
	"math/rand/v2"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/weirdb/weir/sql/types"
)

func TestTimestampsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, source := range []string{
		"YYYY-MM-DD BC HH24:MI:SS.US", "IYYY-IW-ID B.C. HH12:MI:SS.FF6 am", "J SSSS US", "FMDay, DDth Month Y,YYY AD HH24MISSUS OF", "YYYY BC DDD SSSSS US",
	} {
		template := ParseTime(source)
		for range 500 {
			want := random.Int64N(7000*365*types.MicrosPerDay) - 4000*365*types.MicrosPerDay
			text, _ := template.AppendTimestamp(nil, want, time.FixedZone("", 0))
			if got, err := template.ReadTimestamp(string(text), new(types.WallClock)); got != want || err != nil {
				t.Fatalf("%q by %q: got %d, %v, want %d", text, source, got, err, want)
			}
		}
	}
}

// FuzzTemplates checks that any template gives valid text, and values in range.
func FuzzTemplates(f *testing.F) {
	f.Add(`FMDDth "of" Mon Y,YYY HH12:MI:SS.MS pm TZ`, "1st of Jan 2,024 01:02:03.4 pm UTC", int64(12345))
	f.Add("S9G990D99th", "+1,234.5", int64(-5))
	f.Fuzz(func(t *testing.T, source, text string, x int64) {
		if !utf8.ValidString(source) || !utf8.ValidString(text) {
			return
		}
		times := ParseTime(source)
		written, _ := times.AppendSpan(nil, types.Span{Micros: x, Days: int32(x), Months: int32(x >> 8)})
		written, _ = times.AppendTimestamp(written, x%types.MinTimestamp, time.UTC)
		if read, err := times.ReadTimestamp(text, new(types.WallClock)); err == nil && (read < types.MinTimestamp || read > types.MaxTimestamp) {
			t.Errorf("read %d", read)
		}
		if numbers, err := ParseNumber(source); err == nil {
			read, _ := numbers.Read(text)
			written = numbers.AppendFloat(numbers.AppendDecimal(written, read.Add(types.NewDecimal(x, 2))), float64(x)/8, 64)
		}
		if !utf8.Valid(written) {
			t.Errorf("wrote %q", written)
		}
	})
}

package types

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// ascending lists values in PostgreSQL's order. "|" separates them, and "=" joins equal ones.
var ascending = map[string]string{
	"int8":     "-9223372036854775808|-65537|-257|-256|-2|-1|0|1|255|256|9223372036854775807",
	"int4":     "-2147483648|0|2147483647",
	"float8":   "-Infinity|-1e300|-1|-5e-324|0=-0|5e-324|1|Infinity|NaN=-NaN",
	"numeric":  "-Infinity|-1e30|-10|-9.99|-1.55|-1.5=-1.50|-0.001|0=0.00|0.05|0.5|1=1.000000000000000000000|1.01|10|9223372036854775808|Infinity|NaN",
	"text":     "| |A|a|a |ab|é",
	"bpchar":   "= |a=a  |a b",
	"bytea":    `\x|\x00|\x0000|\x0001|\x00ff|\x01|\xff`,
	"uuid":     "00000000000000000000000000000000|ffffffffffffffffffffffffffffffff",
	"interval": "-infinity|-1 mon|-1 us|0=1 day -24:00|23:59|1 mon=30 days=720:00|infinity",
	"jsonb":    `[]|null|""|"a"|-1|1=1.0|false|true|[null]|[2]|[[]]|[1,1]|{}|{"a":2}|{"b":1}|{"a":1,"b":1}`,
	"int4[]":   "{}|{-1}|{1}|{1,0}|{1,NULL}|{2}|{NULL}",
	"text[]":   `{}|{""}|{"",""}|{a}|{NULL}`,
}

// ladder returns the values of a list in ascending, then a NULL, and the rank of each.
func ladder(t *testing.T, name string) (v *Vector, ranks []int) {
	v = NewVector(typeNamed(t, name))
	for rank, equals := range strings.Split(ascending[name], "|") {
		for text := range strings.SplitSeq(equals, "=") {
			if err := v.AppendText(text, nil); err != nil {
				t.Fatal(err)
			}
			ranks = append(ranks, rank)
		}
	}
	v.AppendNull()
	return v, append(ranks, len(ranks))
}

func TestKeysSortAsValuesDo(t *testing.T) {
	for name := range ascending {
		v, ranks := ladder(t, name)
		for i := range ranks {
			for j := range ranks {
				a, b, want := v.Key(nil, i), v.Key(nil, j), cmp.Compare(ranks[i], ranks[j])
				if bytes.Compare(a, b) != want || want != 0 && bytes.HasPrefix(a, b) {
					t.Errorf("%s: values %d and %d have the keys %x and %x", name, i, j, a, b)
				}
				if !v.IsNull(i) && !v.IsNull(j) && Compare(v, i, v, j) != want {
					t.Errorf("%s: values %d and %d do not compare as %d", name, i, j, want)
				}
			}
		}
	}
}

func encodeAll(v *Vector) (encoded []byte) {
	for i := range v.Len() {
		encoded = v.Encode(encoded, i)
	}
	return encoded
}

func TestStoredBatches(t *testing.T) {
	for name := range ascending {
		v, _ := ladder(t, name)
		stored, back := (&Batch{Len: v.Len(), Columns: []*Vector{v, v}}).Encode(nil), NewBatch(v.Type, v.Type)
		if err := back.Decode(stored); err != nil || back.Len != v.Len() || !bytes.Equal(encodeAll(back.Columns[1]), encodeAll(v)) {
			t.Errorf("%s comes back as %v, %v", name, back.Columns[1], err)
		}
		for n := range stored {
			if back.Decode(stored[:n]) == nil {
				t.Errorf("%s: %d of %d bytes pass for a batch", name, n, len(stored))
			}
		}
	}
}

func FuzzStoredBatch(f *testing.F) {
	f.Add([]byte("\x01\x00\x01\x00\x00\x00\x01\x02\x06\x00\x01\x00\x00\x00a\x01\x02\x02\x02"))
	f.Fuzz(func(t *testing.T, stored []byte) {
		batch := NewBatch(Int4.Type(), Numeric.Type(), Bytea.Type(), Interval.Type())
		if batch.Decode(stored) == nil && slices.ContainsFunc(batch.Columns, func(v *Vector) bool { return v.Len() != batch.Len }) {
			t.Errorf("a column does not have %d rows", batch.Len)
		}
	})
}

func TestRecords(t *testing.T) {
	number, _ := ladder(t, "numeric")
	list, _ := ladder(t, "text[]")
	v := NewVector(Record.Type())
	v.AppendString(PackRecord([]string{"n", "l"}, []*Vector{number, list}, 2))
	v.AppendString(PackRecord(nil, []*Vector{number, list}, 5))
	first, _ := UnpackRecord(v.Strings[0])
	second, _ := UnpackRecord(v.Strings[1])
	got := string(v.Text(v.Text(nil, 0, nil), 1, nil)) + strings.Join(append(first, second...), " ")
	if want := `(-10,"{"""",""""}")(-1.5,)n l f1 f2`; got != want || Compare(v, 0, v, 1) != -1 {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCalendarAgreesWithTimePackage(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 20000 {
		date := []int64{MinDate + r.Int64N(MaxDate-MinDate), int64(i/2 - 5000)}[i%2]
		want := time.Date(2000, 1, 1+int(date), 0, 0, 0, 0, time.UTC)
		year, month, day := DateToCivil(date)
		if year != want.Year() || month != int(want.Month()) || day != want.Day() || CivilToDate(year, month, day) != date ||
			Weekday(date) != int(want.Weekday()) || DaysInMonth(year, month) != time.Date(year, want.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day() {
			t.Fatalf("date %d is %d-%d-%d, want %s", date, year, month, day, want)
		}
	}
}

func TestZoneNames(t *testing.T) {
	for name, want := range map[string]string{
		"utc": "UTC", "us/EASTERN": "US/Eastern", "est5edt": "EST5EDT", "etc/gmt+3": "Etc/GMT+3", "europe/isle_of_man": "Europe/Isle_of_Man",
		"antarctica/mcmurdo": "Antarctica/McMurdo", "gb-eire": "GB-Eire", "nz-chat": "NZ-CHAT", "utc+3": "UTC+3",
		"Local": "", "": "", "../zoneinfo/UTC": "", "Europe": "", "UTC+200": "",
	} {
		if zone, err := LoadZone(name); (err != nil) != (want == "") || err == nil && zone.String() != want {
			t.Errorf("%q: got %v, %v; want %q", name, zone, err, want)
		}
	}
}

func TestRoundedFloats(t *testing.T) {
	v := &Vector{Type: Float8.Type(), Floats: []float64{math.Pi * 1e5}}
	for digits, want := range map[int]string{3: "314159.26535897935", 0: "314159.265358979", -12: "3.14e+05", -15: "3e+05"} {
		if got := string(v.Text(nil, 0, &Format{ExtraFloatDigits: digits})); got != want {
			t.Errorf("extra_float_digits %d: got %s, want %s", digits, got, want)
		}
	}
}

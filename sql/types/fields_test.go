package types

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// fieldsOf lays texts out with digits around them, which no parser may mistake for theirs.
func fieldsOf(texts []string) *Fields {
	f := &Fields{Stride: 1, Len: len(texts)}
	for i, text := range texts {
		f.Before = append(f.Before, int32(len(f.Data)-1))
		f.Data = append(f.Data, text...)
		f.After = append(f.After, int32(len(f.Data)))
		f.Data = append(f.Data, "5.-:"[i%4])
	}
	f.Data = slices.Grow(f.Data, FieldPadding)
	return f
}

var columnTypes = []string{
	"int2", "int4", "int8", "float4", "float8", "numeric", "numeric(6,2)", "bool", "uuid", "varchar(3)",
	"date", "time", "time(1)", "timestamp", "timestamp(2)", "timestamptz",
}

// checkCommon checks that whatever SetCommon takes has the value that the general parser gives it.
func checkCommon(t *testing.T, texts []string, f *Format) (taken int) {
	fields := fieldsOf(texts)
	walk, step := fields.walk()
	portable := make([]pointed, len(texts))
	if readPointedPortable(portable, walk, step); !slices.Equal(portable, fields.pointed(0)) {
		t.Errorf("%q: the kernel reads %v, and its twin %v", texts, fields.numbers, portable)
	}
	for _, name := range columnTypes {
		got := NewVector(typeNamed(t, name))
		others := got.SetCommon(fields, f, nil)
		for i, text := range texts {
			if slices.Contains(others, int32(i)) {
				continue
			}
			if taken++; got.Type.Class() == Ints {
				text = " " + text // This is no usual spelling.
			}
			want := NewVector(got.Type)
			if err := want.AppendText(text, f); err != nil || !slices.Equal(got.Encode(nil, i), want.Encode(nil, 0)) {
				t.Errorf("%q as %s is taken for %s, but the parser gives %v, %v", text, name, got.Text(nil, i, f), want, err)
			}
		}
	}
	return taken
}

var usualSpellings = []string{
	"0", "-0", "32767", "-2147483647", "9007199254740993", "9223372036854775807", "135.25", "-.5", "16777217.", "0.12345678901234",
	"t", "false", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "23:59", "09:00:03.55", "2024-02-29", "2023-12-31 23:59", "2024-03-10 02:30:00",
	"2027-01-04T09:00:03.123456", "1800-01-01 00:00:00.5Z", "2199-12-31 23:59:59-08", "2001-02-03 04:05:06.789+05:30",
}

func TestSetCommonTakesUsualSpellings(t *testing.T) {
	for _, text := range usualSpellings {
		if asText := int(BoolInt(len(text) <= 3)); checkCommon(t, []string{text}, nil) <= asText {
			t.Errorf("no type takes %q", text)
		}
	}
}

func TestSetCommonAgreesWithAppendText(t *testing.T) {
	const alphabet = "01234567890123456789-+.:/ TZeFfGg@`"
	r, f := rand.New(rand.NewPCG(1, 2)), formatIn(t, "America/New_York")
	for range 1000 {
		texts := slices.Clone(usualSpellings)
		for i, text := range texts {
			for range 1 + r.IntN(2) {
				at := r.IntN(len(text) + 1)
				text = text[:at] + string(alphabet[r.IntN(len(alphabet))])[:min(r.IntN(4), 1)] + text[min(at+min(r.IntN(4), 1), len(text)):]
			}
			texts[i] = text[:len(text)-r.IntN(len(text)+1)*r.IntN(4)/3]
		}
		checkCommon(t, texts, f)
	}
}

// Kernels stop at the first field that they cannot read, so each flaw comes after some fields that have none.
func TestKernelsMeetEveryByteInEveryPlace(t *testing.T) {
	for name, sound := range map[string][]string{
		"int8": {"9223372036854775807", "100000000000000000", "12345678901234567", "1234567890123456", "123456789"}, "uuid": {"A0EEBC99-9c0b-4ef8-bb6d-6bb9bd380F11"},
	} {
		typ := typeNamed(t, name)
		for _, text := range sound {
			for flaw := range len(text) * 256 {
				flawed := []byte(text)
				flawed[flaw/256] = byte(flaw)
				texts, got := []string{text, string(flawed), text}, NewVector(typ)
				others := got.SetCommon(fieldsOf(texts), nil, nil)
				for i, text := range texts {
					want := NewVector(typ)
					err := want.AppendText(" "[:BoolInt(name == "int8")]+text, nil)
					if left := slices.Contains(others, int32(i)); left && i != 1 || !left && (err != nil || Compare(got, i, want, 0) != 0) {
						t.Fatalf("%q as %s: left to the parser: %t; that gives %v, %v", text, name, left, want, err)
					}
				}
			}
		}
	}
}

func FuzzSetCommon(f *testing.F) {
	for _, text := range usualSpellings {
		f.Add(text)
	}
	format := formatIn(f, "Europe/Berlin")
	f.Fuzz(func(t *testing.T, text string) {
		if CheckText(text) == nil {
			checkCommon(t, []string{text, text, text, text}, format)
		}
	})
}

func TestShortIntsAgreeWithPortable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		texts := make([]string, 1+random.IntN(20))
		for i := range texts {
			texts[i] = strconv.Itoa(random.IntN(int(powersOfTen[1+random.IntN(8)])))
		}
		texts[random.IntN(len(texts))] = []string{"0", "", "-1", "1:", "/1", "1\xb0", "32767", "32768", "99999999", "100000000", "00000001"}[random.IntN(11)]
		walk, step := fieldsOf(texts).walk()
		greatest := []uint64{math.MaxInt16, math.MaxInt32, math.MaxInt64}[random.IntN(3)]
		got, want := make([]int64, len(texts)), make([]int64, len(texts))
		got, want = got[:readShortInts(got, walk, step, greatest)], want[:readShortIntsPortable(want, 0, walk, step, greatest)]
		if !slices.Equal(got, want) {
			t.Fatalf("%q: the kernel reads %v, and its twin %v", texts, got, want)
		}
	}
}

package types

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
)

// recordedPath holds what PostgreSQL makes of many inputs. TestAgainstPostgres writes it.
const recordedPath = "testdata/inputs.txt"

// An input is text to be read as a type, in a session with a time zone.
type input struct{ typeName, zone, text string }

var typeSpelling = regexp.MustCompile(`^(\w+)(?:\((.*)\))?(\[\])?$`)

// typeNamed reads a name in pg_type, with modifiers and brackets.
func typeNamed(t testing.TB, name string) Type {
	t.Helper()
	parts := typeSpelling.FindStringSubmatch(name)
	var mods []int32
	for mod := range strings.FieldsFuncSeq(parts[2], func(r rune) bool { return r == ',' }) {
		x, _ := strconv.Atoi(mod)
		mods = append(mods, int32(x))
	}
	found, err := Lookup(parts[1], mods, parts[3] != "")
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func formatIn(t testing.TB, zone string) *Format {
	t.Helper()
	location, err := LoadZone(zone)
	if err != nil {
		t.Fatal(err)
	}
	return &Format{Zone: location, ExtraFloatDigits: 1}
}

func valueOutcome(text, binary []byte) string { return fmt.Sprintf("%s %x", text, binary) }

func errorOutcome(code, message string) string { return "ERROR " + code + " " + message }

// outcome reads an input, and checks on the way that its value survives every other form.
func (in input) outcome(t testing.TB) string {
	t.Helper()
	v, f := NewVector(typeNamed(t, in.typeName)), formatIn(t, in.zone)
	if err := v.AppendText(in.text, f); err != nil {
		return errorOutcome(string(sql.AsError(err).Code), err.Error())
	}
	checkRoundTrips(t, v, f)
	return valueOutcome(v.Text(nil, 0, f), v.Binary(nil, 0))
}

func checkRoundTrips(t testing.TB, v *Vector, f *Format) {
	t.Helper()
	text := string(v.Text(nil, 0, f))
	for form, read := range map[string]func(*Vector) error{
		"text":   func(into *Vector) error { return into.AppendText(text, f) },
		"binary": func(into *Vector) error { return into.AppendBinary(v.Binary(nil, 0), f) },
		"stored": func(into *Vector) error { _, err := into.AppendEncoded(v.Encode(nil, 0)); return err },
	} {
		if form == "text" && v.Type.Kind == Interval && strings.Contains(text, "2562047788:") {
			continue // The least interval prints a time that cannot be negated, in PostgreSQL too.
		}
		again := NewVector(v.Type)
		if err := read(again); err != nil {
			t.Errorf("%s %q in %s form: %v", v.Type, text, form, err)
		} else if got := string(again.Text(nil, 0, f)); got != text || Compare(v, 0, again, 0) != 0 {
			t.Errorf("%s %q comes back from %s form as %q", v.Type, text, form, got)
		}
	}
}

const recordedLine = "%s %s %q %q\n"

func recordedInputs(t testing.TB) (inputs []input, outcomes []string) {
	t.Helper()
	file, err := os.Open(recordedPath)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for lines := bufio.NewScanner(file); lines.Scan(); {
		var in input
		var outcome string
		if _, err := fmt.Sscanf(lines.Text()+"\n", recordedLine, &in.typeName, &in.zone, &in.text, &outcome); err != nil {
			t.Fatal(err)
		}
		inputs, outcomes = append(inputs, in), append(outcomes, outcome)
	}
	return inputs, outcomes
}

func TestRecordedInputs(t *testing.T) {
	inputs, outcomes := recordedInputs(t)
	for i, in := range inputs {
		if got := in.outcome(t); got != outcomes[i] {
			t.Errorf("%q:\n got %s\nwant %s", in, got, outcomes[i])
		}
	}
}

func TestRefusedInputs(t *testing.T) {
	for _, test := range []struct{ typeName, text, want string }{
		{"text", "a\xc3(", `22021 invalid byte sequence for encoding "UTF8": 0xc3 0x28`},
		{"int4", "1\x00", `22021 invalid byte sequence for encoding "UTF8": 0x00`},
		{"varchar(2)", "abc", "22001 value too long for type character varying(2)"},
		{"bpchar(2)[]", "{a,abc}", "22001 value too long for type character(2)"},
		{"int4[]", "{{1},{2}}", "0A000"},
		{"int4[]", "[0:1]={1,2}", "0A000"},
		{"jsonb", strings.Repeat("[", sql.MaxNesting+2), "54001"},
		{"record", "(1)", "0A000"},
	} {
		if got := (input{test.typeName, "UTC", test.text}).outcome(t); !strings.HasPrefix(got, "ERROR "+test.want) {
			t.Errorf("%s %.20q: got %s, want %s", test.typeName, test.text, got, test.want)
		}
	}
}

func TestRefusedBinary(t *testing.T) {
	for _, test := range []struct {
		typeName, data string
		want           sql.Code
	}{
		{"int4", "000001", sql.ProtocolViolation},
		{"int4", "0000000001", sql.InvalidBinaryRepresentation},
		{"date", "7ffffffe", sql.DatetimeFieldOverflow},
		{"time", "ffffffffffffffff", sql.DatetimeFieldOverflow},
		{"timestamp", "7ffffffffffffffe", sql.DatetimeFieldOverflow},
		{"numeric", "00010000000000002710", sql.InvalidBinaryRepresentation},
		{"text", "ff", sql.CharacterNotInRepertoire},
		{"int4[]", "000000000000000000000014", sql.DatatypeMismatch},
		{"int4[]", "0000000100000000000000177fffffff00000001", sql.ProtocolViolation},
	} {
		data, _ := hex.DecodeString(test.data)
		v := NewVector(typeNamed(t, test.typeName))
		if err := v.AppendBinary(data, nil); err == nil || sql.AsError(err).Code != test.want || v.Len() != 0 {
			t.Errorf("%s %s: got %v and %d values, want %s", test.typeName, test.data, err, v.Len(), test.want)
		}
	}
}

func TestWordsForThePresent(t *testing.T) {
	f := formatIn(t, "Asia/Tokyo")
	f.Now = CivilToDate(2024, 2, 28)*MicrosPerDay + 20*MicrosPerHour + 5
	for _, test := range []struct{ typeName, text, want string }{
		{"timestamptz", "now", "2024-02-29 05:00:00.000005+09"},
		{"timestamp", "NOW()", "2024-02-29 05:00:00.000005"},
		{"time", "now", "05:00:00.000005"},
		{"date", "today", "2024-02-29"},
		{"date", "tomorrow", "2024-03-01"},
		{"timestamptz", "yesterday 10:00", "2024-02-28 10:00:00+09"},
	} {
		v := NewVector(typeNamed(t, test.typeName))
		if err := v.AppendText(test.text, f); err != nil {
			t.Errorf("%s: %v", test.text, err)
		} else if got := string(v.Text(nil, 0, f)); got != test.want {
			t.Errorf("%s as %s: got %s, want %s", test.text, test.typeName, got, test.want)
		}
	}
}

// FuzzInput checks that whatever is accepted, as text or in binary, survives every form.
func FuzzInput(f *testing.F) {
	all := All()
	inputs, _ := recordedInputs(f)
	for i := 0; i < len(inputs); i += 10 {
		f.Add(uint8(slices.Index(all, typeNamed(f, inputs[i].typeName).Plain())), inputs[i].text)
	}
	format := formatIn(f, "America/New_York")
	f.Fuzz(func(t *testing.T, typeIndex uint8, text string) {
		kind := all[int(typeIndex)%len(all)]
		if v := NewVector(kind); v.AppendText(text, format) == nil {
			checkRoundTrips(t, v, format)
		}
		if v := NewVector(kind); v.AppendBinary([]byte(text), format) == nil {
			v.Key(v.Binary(v.Text(nil, 0, format), 0), 0)
		}
	})
}

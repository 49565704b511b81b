package settings

import (
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
)

// The values and codes are PostgreSQL 18's, except that it has no need of 0A000.
func TestWith(t *testing.T) {
	for _, test := range []struct{ name, value, want string }{
		{"statement_timeout", "1.5min", "90s"},
		{"statement_timeout", " 120 s ", "2min"},
		{"statement_timeout", "1500", "1500ms"},
		{"statement_timeout", "100us", "0"},
		{"statement_timeout", "1x", "22023"},
		{"statement_timeout", "-1", "22023"},
		{"statement_timeout", "99999999999", "22023"},
		{"extra_float_digits", "3", "3"},
		{"extra_float_digits", "9", "22023"},
		{"jit", "TRUE", "on"},
		{"jit", "3", "22023"},
		{"synchronous_commit", "false", "off"},
		{"client_min_messages", "WARNING", "warning"},
		{"client_min_messages", "foo", "22023"},
		{"client_encoding", "'utf-8'", "UTF8"},
		{"client_encoding", "LATIN1", "0A000"},
		{"DATESTYLE", "ISO", "ISO, MDY"},
		{"DateStyle", "ISO, DMY", "0A000"},
		{"DateStyle", "foo", "22023"},
		{"IntervalStyle", "iso_8601", "0A000"},
		{"standard_conforming_strings", "off", "0A000"},
		{"timezone", "europe/paris", "Europe/Paris"},
		{"timezone", "-7", "<-07>+07"},
		{"timezone", "5.5", "<+05:30>-05:30"},
		{"timezone", "INTERVAL '+05:30'", "<+05:30>-05:30"},
		{"timezone", "utc+3", "UTC+3"},
		{"timezone", "x", "22023"},
		{"application_name", "é x", `\xc3\xa9 x`},
		{"search_path", "a,,b", "22023"},
		{"search_path", "a,", "22023"},
		{"server_version", "1", "55P02"},
		{"foo", "1", "42704"},
		{"weir.foo", "1", "42704"},
		{"a.b c", "1", "42602"},
		{"App.User", "Ann", "Ann"},
	} {
		var got string
		if changed, err := Defaults().With(test.name, test.value); err != nil {
			got = string(sql.AsError(err).Code)
		} else {
			got, _ = changed.Get(test.name)
		}
		if got != test.want {
			t.Errorf("%s = %q gives %q, want %q", test.name, test.value, got, test.want)
		}
	}
}

func TestSearchPathReadsWhatJoinWrites(t *testing.T) {
	names := []string{"a b", "C", "d", "$user", `q"q,`, ""}
	text, _ := Join("search_path", names)
	changed, err := Defaults().With("search_path", text+", Folded")
	if err != nil || !slices.Equal(changed.SearchPath, append(names, "folded")) {
		t.Fatalf("%s gives %+v, %v", text, changed, err)
	}
	if got := Defaults().SearchPath; !slices.Equal(got, []string{"$user", "public"}) {
		t.Errorf("the defaults have become %q", got)
	}
}

func TestDefinitionsAreInOrder(t *testing.T) {
	if !slices.IsSortedFunc(definitions, func(a, b *Definition) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	}) {
		t.Error("SHOW ALL would be out of order")
	}
}

// FuzzWith wants SHOW to print a value that SET takes, and that means the same.
func FuzzWith(f *testing.F) {
	all := Definitions()
	for i, d := range all {
		f.Add(uint8(i), d.Default)
	}
	for _, zone := range []string{"-3.5", "interval '1:30'", "<+03>-03", "EST5EDT", "europe/paris"} {
		f.Add(uint8(Lookup("timezone").index), zone)
	}
	f.Fuzz(func(t *testing.T, which uint8, value string) {
		d := all[int(which)%len(all)]
		set, err := Defaults().With(d.Name, value)
		// Escapes make a name longer, so that it is cut again.
		if err != nil || d.Name == "application_name" {
			return
		}
		if again, err := Defaults().With(d.Name, set.Shown(d)); err != nil || again.Plain(d) != set.Plain(d) {
			t.Errorf("%s = %q is shown as %q, which does not set it: %v", d.Name, value, set.Shown(d), err)
		}
	})
}

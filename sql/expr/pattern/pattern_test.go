package pattern

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFindPrefersWhatPostgreSQLDoes(t *testing.T) {
	for _, c := range []struct{ source, text, want string }{
		{`a|ab|abc`, "abcd", "abc"},
		{`Y*([0-9]{1,3})`, "XY1234Z", "Y123,123"},
		{`Y*?([0-9]{1,3})`, "XY1234Z", "Y1,1"},
		{`(.*?)(\d+)(.*)`, "abc01234xyz", "abc0,abc,0,"},
		{`(?:(.*?)(\d+)(.*)){1,1}`, "abc01234xyz", "abc01234xyz,abc,01234,xyz"},
		{`a.*?(bcd|c)`, "abcd", "abc,c"},
		{`(?i)É[b-d]+`, "éB ÉCd", "ÉCd"},
		{`(?x) a b # c`, "ab", "ab"},
		{`***=a.b`, "axb a.b", "a.b"},
		{`(?n)^b.*`, "a\nbc\nd", "bc"},
	} {
		re, err := Compile(c.source, Options{})
		if err != nil {
			t.Fatalf("%s: %v", c.source, err)
		}
		var groups []string
		for match := re.Find(c.text, 0); len(match) > 0; match = match[2:] {
			groups = append(groups, c.text[match[0]:match[1]])
		}
		if got := strings.Join(groups, ","); got != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.source, c.text, got, c.want)
		}
	}
}

// FuzzRegexp checks that matches advance through the text and stay inside it.
func FuzzRegexp(f *testing.F) {
	f.Add(`(?i)(a|[^\d[:upper:]-]){1,2}?\y$`, "xa b")
	f.Add(`\mé*\x41\0|`, "ééA")
	f.Fuzz(func(t *testing.T, source, text string) {
		if !utf8.ValidString(source) || !utf8.ValidString(text) {
			return
		}
		similar, _ := FromSimilar(source, `\`)
		for _, source := range []string{source, similar} {
			re, err := Compile(source, Options{})
			if err != nil {
				continue
			}
			end := 0
			for match := range re.All(text, 0) {
				if match[0] < end || match[1] < match[0] || match[1] > len(text) {
					t.Fatalf("match %v after %d", match, end)
				}
				end = match[1]
			}
		}
	})
}

// FuzzLike compares LIKE with the regular expression that means the same.
func FuzzLike(f *testing.F) {
	f.Add("%a_c%_", "xabcaécd")
	f.Add("a%%_b", "ab")
	f.Fuzz(func(t *testing.T, source, text string) {
		re, err := regexp.Compile("(?s)^" + strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(source)) + "$")
		if err != nil || !utf8.ValidString(text) {
			return
		}
		unescaped, _ := Reescape(source, "")
		if got, err := CompileLike(unescaped, false).Match(text); err != nil || got != re.MatchString(text) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}

package label

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

var roles = Roles{"ops": true, "eu": true, "a b": true, `q"\`: true, "é-1.x:/_": true}

func nested(depth int) string { return strings.Repeat("(", depth) + "ops" + strings.Repeat(")", depth) }

var (
	satisfied = []string{
		"", "ops", "ops&eu", "us|eu", "ops&(eu|us)", "(us&ops)|(eu&ops)", "us|uk|ops", `"ops"`, `"a b"&eu`, `"q\"\\"`, "é-1.x:/_",
		nested(sql.MaxLabelDepth),
	}
	unsatisfied = []string{
		"us", "OPS", "ops&us", "ops&(uk|us)", "ops&eu&us",
		"ops&eu|ops", "ops|eu&ops", "(ops|eu&ops)", "ops|", "|ops", "ops||eu", "ops|()", "(ops", "ops)", "ops(eu)", " ", "ops | eu",
		`ops|""`, `ops|"eu`, `ops|"e\u"`, `ops|"\`, `"ops"eu`, "!us", nested(sql.MaxLabelDepth + 1), nested(1 << 20),
	}
)

func TestSatisfy(t *testing.T) {
	for _, label := range slices.Concat(satisfied, unsatisfied) {
		if want := slices.Contains(satisfied, label); roles.Satisfy(label) != want {
			t.Errorf("%.80q: got %t", label, !want)
		}
	}
}

func TestReaderTestsAColumn(t *testing.T) {
	labels := &types.Vector{Type: types.Text.Type(), Strings: []string{"", "weir", "weir", "x", "x", "", "x|weir", "x"}}
	labels.AppendNull()
	got := make([]int64, labels.Len())
	NewReader(catalog.New(), catalog.BootstrapRole).Test(labels, got)
	if want := []int64{1, 1, 1, 0, 0, 1, 1, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var (
	namePattern  = regexp.MustCompile(`[\w\-.:/[:^ascii:]]+|"(?:[^"\\]|\\["\\])+"`)
	groupPattern = regexp.MustCompile(`\([TF]((&[TF])*|(\|[TF])*)\)`)
	unescape     = strings.NewReplacer(`\"`, `"`, `\\`, `\`)
)

// byRewriting evaluates a label by turning its names, and then its innermost groups, into T or F.
func byRewriting(label string) bool {
	letters := map[bool]string{true: "T", false: "F"}
	text := namePattern.ReplaceAllStringFunc("("+label+")", func(name string) string {
		if name[0] == '"' {
			name = unescape.Replace(name[1 : len(name)-1])
		}
		return letters[roles[name]]
	})
	for range sql.MaxLabelDepth + 1 {
		text = groupPattern.ReplaceAllStringFunc(text, func(group string) string {
			return letters[strings.Contains(group, "T") && (strings.Contains(group, "|") || !strings.Contains(group, "F"))]
		})
	}
	return label == "" || text == "T"
}

func FuzzSatisfy(f *testing.F) {
	for _, label := range slices.Concat(satisfied, unsatisfied[:len(unsatisfied)-1]) {
		f.Add(label)
	}
	f.Fuzz(func(t *testing.T, label string) {
		if got := roles.Satisfy(label); got != byRewriting(label) {
			t.Errorf("%q: got %t", label, got)
		}
	})
}

package label

import (
	"strings"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// A Reader remembers the outcomes of this many labels, of up to this length.
const (
	rememberedLabels = 4096
	rememberedBytes  = 256
)

// A Reader tests columns of labels for one role. It serves one goroutine.
type Reader struct {
	roles Roles
	known map[string]bool
}

// NewReader returns the Reader of a role, which holds itself and the roles whose privileges it inherits.
func NewReader(definitions *catalog.Catalog, role catalog.ID) *Reader {
	r := &Reader{roles: Roles{}, known: map[string]bool{}}
	for _, id := range definitions.RolesOf(role, catalog.Inherit) {
		if held := definitions.Role(id); held != nil {
			r.roles[held.Name] = true
		}
	}
	return r
}

// Test sets each of out to 1 if the reader may see a row with that label, and otherwise to 0. NULL is public.
func (r *Reader) Test(labels *types.Vector, out []int64) {
	last, holds := "", true
	for i := range out {
		if labels.IsNull(i) {
			out[i] = 1
			continue
		}
		if label := labels.Strings[i]; label != last {
			last, holds = label, r.satisfies(label)
		}
		out[i] = types.BoolInt(holds)
	}
}

func (r *Reader) satisfies(label string) bool {
	holds, known := r.known[label]
	if known {
		return holds
	}
	if holds = r.roles.Satisfy(label); len(r.known) < rememberedLabels && len(label) <= rememberedBytes {
		r.known[strings.Clone(label)] = holds
	}
	return holds
}

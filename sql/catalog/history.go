package catalog

import (
	"slices"
)

// A History is what rebuilding a view from exported rows has to know of a relation's past.
type History struct {
	// Whole is set unless the relation is from storage format 1, which kept no history of streams or of edits to their views.
	Whole bool `json:"whole,omitempty"`
	// Era counts the changes of a stream's name, target or columns. Exported rows carry the era that they were inserted in.
	Era int `json:"era,omitempty"`
	// Past has the eras just before that one, oldest first.
	Past []Era `json:"past,omitempty"`
	// Prolonged is set once a view's TTL has been changed so that a group which has migrated could be alive again.
	Prolonged bool `json:"prolonged,omitempty"`
}

// An Era is a stream as it was between two changes.
type Era struct {
	Target string `json:"target,omitempty"`
	// Columns have only their ID, Name, Type, Missing and Unrecorded.
	Columns []Column `json:"columns"`
}

// PresentEra returns the stream as it is now.
func (r *Relation) PresentEra() Era {
	era := Era{Target: r.Target}
	for _, c := range r.Columns {
		era.Columns = append(era.Columns, Column{ID: c.ID, Name: c.Name, Type: c.Type, Missing: c.Missing, Unrecorded: c.Unrecorded})
	}
	return era
}

// Equal reports whether rows of both eras go to the same target with the same columns.
func (e Era) Equal(other Era) bool {
	return e.Target == other.Target && slices.EqualFunc(e.Columns, other.Columns, func(a, b Column) bool {
		return a.ID == b.ID && a.Name == b.Name && a.Type == b.Type
	})
}

// ErasSince returns the eras of a stream from one on, the present one last. If
// that one is forgotten, it returns all that are known, and false.
func (r *Relation) ErasSince(era int) ([]Era, bool) {
	all := append(slices.Clone(r.History.Past), r.PresentEra())
	first := len(r.History.Past) - (r.History.Era - era)
	if first < 0 || first >= len(all) {
		return all, false
	}
	return all[first:], true
}

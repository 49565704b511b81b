package catalog

import (
	"iter"
	"slices"
)

// A Derivation says how a derived stream gets its rows: from the changes of a
// relation, or else from its Query over its Streams.
type Derivation struct {
	// Follows is the table or view whose changes it carries, or 0. An alert follows a view that is PartOf it.
	Follows ID `json:"follows,omitempty"`
	// Alert is set if its rows are those that enter and leave the result of its Query.
	Alert  bool             `json:"alert,omitempty"`
	Window *PredicateWindow `json:"window,omitempty"`
	// Exports is set in the stream through which a table exports its changes.
	Exports Operations `json:"exports,omitzero"`
}

// Operations are the kinds of change that a table exports.
type Operations struct {
	Insert    bool `json:"insert,omitempty"`
	Delete    bool `json:"delete,omitempty"`
	UpdateOld bool `json:"update_old,omitempty"`
	UpdateNew bool `json:"update_new,omitempty"`
}

// ExportedTable returns the table that exports its changes through the relation, or 0.
func (r *Relation) ExportedTable() ID {
	if r.Derivation == nil || r.Derivation.Exports == (Operations{}) {
		return 0
	}
	return r.Derivation.Follows
}

// A PredicateWindow has the texts of a WINDOW clause, whose names the Query's bindings cover. An absent one is empty.
type PredicateWindow struct {
	Open  string `json:"open,omitempty"`
	Emit  string `json:"emit,omitempty"`
	Close string `json:"close,omitempty"`
}

// IsAlert reports whether the relation is an alert.
func (r *Relation) IsAlert() bool { return r.Derivation != nil && r.Derivation.Alert }

// IsOrdered reports whether the relation is a derived stream whose rows depend
// on the order or the time of commits, so that only the committer can make them.
func (r *Relation) IsOrdered() bool { return r.Derivation != nil && *r.Derivation != Derivation{} }

// IsMaintained reports whether the relation's query runs inside the commits that change its sources.
func (r *Relation) IsMaintained() bool { return r.Kind == MaterializedView || r.Derivation != nil }

// HasGroups reports whether the relation keeps groups: those of a materialized
// view, the open windows of a derived stream, or the times at which an alert was raised.
func (r *Relation) HasGroups() bool { return r.IsMaintained() && r.Storage != 0 }

// Noun returns what messages call the relation.
func (r *Relation) Noun() string {
	if r.IsAlert() || r.PartOf != 0 {
		return "alert"
	}
	return r.Kind.String()
}

// NamedRelations is Relations without those that are part of another.
func (c *Catalog) NamedRelations() iter.Seq[*Relation] {
	return func(yield func(*Relation) bool) {
		for relation := range c.Relations() {
			if relation.PartOf == 0 && !yield(relation) {
				return
			}
		}
	}
}

// Feeders returns the relations whose changes reach a relation directly. One that it only joins to is not among them.
func (c *Catalog) Feeders(relation *Relation) (feeders []*Relation) {
	switch {
	case !relation.IsMaintained():
	case len(relation.Streams) > 0:
		for _, id := range relation.Streams {
			feeders = append(feeders, c.Relation(id))
		}
	case relation.Derivation != nil:
		feeders = append(feeders, c.Relation(relation.Derivation.Follows))
	default:
		feeders = c.Sources(relation)
	}
	return slices.DeleteFunc(feeders, func(feeder *Relation) bool { return feeder == nil || feeder.Kind == View })
}

// Upstream returns the relations whose changes reach a relation, each after its own feeders, and then the relation.
func (c *Catalog) Upstream(relations ...*Relation) (ordered []*Relation) {
	seen := map[ID]bool{}
	var visit func([]*Relation)
	visit = func(relations []*Relation) {
		for _, relation := range relations {
			if !seen[relation.ID] {
				seen[relation.ID] = true
				visit(c.Feeders(relation))
				ordered = append(ordered, relation)
			}
		}
	}
	visit(relations)
	return ordered
}

// DerivedFrom returns the derived streams that a change of a relation's rows reaches directly, oldest first.
func (c *Catalog) DerivedFrom(source ID) []*Relation {
	c.derivedOnce.Do(func() {
		c.derived = map[ID][]*Relation{}
		for relation := range c.Relations() {
			if relation.Derivation == nil {
				continue
			}
			for _, feeder := range c.Feeders(relation) {
				c.derived[feeder.ID] = append(c.derived[feeder.ID], relation)
			}
		}
	})
	return c.derived[source]
}

// Downstream returns the views and derived streams that a change of a relation's rows reaches, at any depth.
func (c *Catalog) Downstream(source ID) (found []*Relation) {
	seen := map[ID]bool{}
	var visit func(ID)
	visit = func(id ID) {
		for _, reader := range slices.Concat(c.ViewsOn(id), c.DerivedFrom(id)) {
			if !seen[reader.ID] {
				seen[reader.ID], found = true, append(found, reader)
				visit(reader.ID)
			}
		}
	}
	visit(source)
	return found
}

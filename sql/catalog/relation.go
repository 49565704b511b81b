package catalog

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql/types"
)

// A Kind says what a relation is. The numbers are stored, so new kinds go last.
type Kind uint8

// The kinds of relation.
const (
	Table Kind = iota + 1
	Stream
	MaterializedView
	View
	Sequence
	// System relations are computed when read, and are not stored.
	System
)

// String returns the kind as messages name it.
func (k Kind) String() string {
	return [...]string{"relation", "table", "stream", "materialized view", "view", "sequence", "system relation"}[k]
}

// A Relation is the definition of a table, stream, view or sequence.
type Relation struct {
	ID ID `json:"id"`
	// Storage is the key prefix of the data of a table, materialized view or
	// sequence. TRUNCATE and a rewrite give a new one.
	Storage ID      `json:"storage,omitempty"`
	Schema  ID      `json:"schema"`
	Name    string  `json:"name"`
	Kind    Kind    `json:"kind"`
	Owner   ID      `json:"owner"`
	Grants  []Grant `json:"grants,omitzero"`
	Comment string  `json:"comment,omitempty"`
	// Created is in microseconds since 1970, and no two relations ever share it.
	Created int64 `json:"created"`
	// Generation takes the place of Created for export, after a restore.
	Generation int64 `json:"generation,omitempty"`

	// Columns are the live columns, in order of ID. A view's are its outputs.
	Columns []Column `json:"columns"`
	// LastColumn is the highest ColumnID given out, dropped columns included.
	LastColumn ColumnID `json:"last_column"`
	Indexes    []*Index `json:"indexes,omitempty"`
	// Checks are in order of name, the order in which PostgreSQL tests them.
	Checks []Check `json:"checks,omitempty"`

	// Policies are in order of creation. RowSecurity hides rows even while there are none.
	Policies    []Policy `json:"policies,omitempty"`
	RowSecurity bool     `json:"row_security,omitempty"`

	// Target is the export target of a stream, in lower case, or empty.
	Target string `json:"target,omitempty"`
	// PartitionColumn is a stream's PARTITION ON COLUMN, or 0.
	PartitionColumn ColumnID `json:"partition_column,omitempty"`

	// Query defines a view, a materialized view or a derived stream.
	Query *Source `json:"query,omitempty"`
	// Derivation is set in a derived stream, and so in an alert.
	Derivation *Derivation `json:"derivation,omitempty"`
	// PartOf is, in the view that an alert follows, that alert. Such a view cannot be named.
	PartOf ID `json:"part_of,omitempty"`
	// Streams are those whose rows a materialized view or a derived stream takes. With none, it follows tables and views.
	Streams []ID `json:"streams,omitempty"`
	// Epochs has, for each aggregate of a view on streams, how often the view had been replaced when it was added.
	Epochs []int `json:"epochs,omitempty"`
	// TTL, if set, makes old groups or rows expire. They then go to the Target, if there is one.
	TTL *TTL `json:"ttl,omitempty"`
	// KeepsExpired is set in a view that keeps what expires from the view that it reads.
	KeepsExpired bool `json:"keeps_expired,omitempty"`
	// DefersErrors is set in a view on views whose groups keep the errors of their rows, for readers.
	DefersErrors bool `json:"defers_errors,omitempty"`
	// Step is the length in microseconds of the slices of a sliding window, or 0 for the default.
	Step int64 `json:"step,omitempty"`
	// Zone is the time zone that was in force when a materialized view, or a table with a TTL, was made.
	Zone string `json:"zone,omitempty"`
	// State is the engine's record of a materialized view's accumulator layout.
	State []string `json:"state,omitempty"`

	// History is the past of a stream, or of a view on streams.
	History History `json:"history,omitzero"`

	// Sequence holds the options of a sequence.
	Sequence *SequenceOptions `json:"sequence,omitempty"`
}

// SequenceOptions say which values a sequence gives.
type SequenceOptions struct {
	Kind  types.Kind `json:"kind"`
	Start int64      `json:"start"`
	// First is the first value given out under the present Storage: Start,
	// unless RESTART WITH named another.
	First     int64 `json:"first"`
	Increment int64 `json:"increment"`
	Min       int64 `json:"min"`
	Max       int64 `json:"max"`
	Cache     int64 `json:"cache"`
	Cycle     bool  `json:"cycle,omitempty"`
	// OwnerRelation and OwnerColumn name the column that takes the sequence
	// with it when dropped, or are 0.
	OwnerRelation ID       `json:"owner_relation,omitempty"`
	OwnerColumn   ColumnID `json:"owner_column,omitempty"`
}

// An Index orders a relation's rows by some of its columns.
type Index struct {
	ID ID `json:"id"`
	// Storage is the key prefix of the index's entries. A primary key's is
	// unused, because the rows themselves are stored in its order.
	Storage ID         `json:"storage"`
	Name    string     `json:"name"`
	Columns []ColumnID `json:"columns"`
	// Order is how each column was declared. Entries are stored ascending anyway.
	Order   []IndexOrder `json:"order,omitempty"`
	Unique  bool         `json:"unique,omitempty"`
	Primary bool         `json:"primary,omitempty"`
	// NullsNotDistinct makes a unique index treat NULLs as equal.
	NullsNotDistinct bool `json:"nulls_not_distinct,omitempty"`
	// Constraint is the ID of the PRIMARY KEY or UNIQUE constraint that made the
	// index and shares its name, or 0 after CREATE INDEX.
	Constraint        ID     `json:"constraint,omitempty"`
	Comment           string `json:"comment,omitempty"`
	ConstraintComment string `json:"constraint_comment,omitempty"`
}

// An IndexOrder is the declared direction of one column of an index.
type IndexOrder struct {
	Descending bool `json:"descending,omitempty"`
	NullsFirst bool `json:"nulls_first,omitempty"`
}

// A Check is a CHECK constraint.
type Check struct {
	ID      ID      `json:"id"`
	Name    string  `json:"name"`
	Expr    *Source `json:"expr"`
	Comment string  `json:"comment,omitempty"`
}

// ObjectID implements Object.
func (r *Relation) ObjectID() ID { return r.ID }

func (r *Relation) names() []qualifiedName {
	if r.PartOf != 0 {
		return nil
	}
	names := []qualifiedName{{r.Schema, r.Name}}
	for _, index := range r.Indexes {
		names = append(names, qualifiedName{r.Schema, index.Name})
	}
	return names
}

// ExportGeneration tells the relation's exported rows from those of any other.
func (r *Relation) ExportGeneration() int64 { return cmp.Or(r.Generation, r.Created) }

// Clone returns a copy whose fields, columns, indexes, checks, policies and sequence
// options may be changed. What those in turn refer to is shared.
func (r *Relation) Clone() *Relation {
	clone := *r
	clone.Grants = slices.Clone(r.Grants)
	clone.Columns = slices.Clone(r.Columns)
	clone.Checks = slices.Clone(r.Checks)
	clone.Policies = slices.Clone(r.Policies)
	clone.Indexes = nil
	for _, index := range r.Indexes {
		clone.Indexes = append(clone.Indexes, new(*index))
	}
	if r.Sequence != nil {
		clone.Sequence = new(*r.Sequence)
	}
	return &clone
}

// ColumnNamed returns the position in Columns of the named column, or -1.
func (r *Relation) ColumnNamed(name string) int {
	for i := range r.Columns {
		if r.Columns[i].Name == name {
			return i
		}
	}
	return -1
}

// Position returns the position in Columns of the column with this ID, or -1.
func (r *Relation) Position(id ColumnID) int {
	for i := min(int(id), len(r.Columns)) - 1; i >= 0; i-- {
		if r.Columns[i].ID == id {
			return i
		}
	}
	return -1
}

// Positions returns the Position of each column, such as those of an index.
func (r *Relation) Positions(ids []ColumnID) []int {
	positions := make([]int, len(ids))
	for i, id := range ids {
		positions[i] = r.Position(id)
	}
	return positions
}

// Shape returns the names and types of the columns.
func (r *Relation) Shape() []types.Column {
	shape := make([]types.Column, len(r.Columns))
	for i, column := range r.Columns {
		shape[i] = types.Column{Name: column.Name, Type: column.Type}
	}
	return shape
}

// Types returns the types of the columns.
func (r *Relation) Types() []types.Type {
	list := make([]types.Type, len(r.Columns))
	for i, column := range r.Columns {
		list[i] = column.Type
	}
	return list
}

// PrimaryKey returns the index of the primary key, or nil.
func (r *Relation) PrimaryKey() *Index {
	for _, index := range r.Indexes {
		if index.Primary {
			return index
		}
	}
	return nil
}

// IndexNamed returns the relation's index with this name, or nil.
func (r *Relation) IndexNamed(name string) *Index {
	for _, index := range r.Indexes {
		if index.Name == name {
			return index
		}
	}
	return nil
}

// A TTL says how old a time may be before its row expires.
type TTL struct {
	Column ColumnID `json:"column"`
	Micros int64    `json:"micros"`
	// Index is, in a table, the index on Column that finds the expired rows.
	Index ID `json:"index,omitempty"`
}

// ExpiryIndex returns the index that a table's TTL needs, or nil.
func (r *Relation) ExpiryIndex() *Index {
	for _, index := range r.Indexes {
		if r.TTL != nil && index.ID == r.TTL.Index {
			return index
		}
	}
	return nil
}

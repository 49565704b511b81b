package catalog

import (
	"encoding/json"

	"github.com/weirdb/weir/sql/types"
)

// A ColumnID names a column within its relation for good. It counts from 1, and
// is PostgreSQL's attnum.
type ColumnID int16

// An Identity says whether a column is GENERATED AS IDENTITY. The numbers are stored.
type Identity uint8

// The forms of identity.
const (
	NoIdentity Identity = iota
	IdentityByDefault
	IdentityAlways
)

// A Column is one column of a relation.
type Column struct {
	ID      ColumnID   `json:"id"`
	Name    string     `json:"name"`
	Type    types.Type `json:"-"`
	NotNull bool       `json:"not_null,omitempty"`
	// These three describe the NOT NULL constraint.
	NotNullID      ID     `json:"not_null_id,omitempty"`
	NotNullName    string `json:"not_null_name,omitempty"`
	NotNullComment string `json:"not_null_comment,omitempty"`
	// Default is the DEFAULT expression, or nil.
	Default *Source `json:"default,omitempty"`
	// Sequence, in a serial or identity column, is the sequence whose next
	// value is the default. Default is then nil.
	Sequence ID       `json:"sequence,omitempty"`
	Identity Identity `json:"identity,omitempty"`
	// Missing is the value of rows that are older than the column, as
	// Vector.Encode writes it. Nil means NULL.
	Missing []byte `json:"missing,omitempty"`
	// Unrecorded is set in a stream's column that was added with a volatile default, so that older rows have no known value.
	Unrecorded bool   `json:"unrecorded,omitempty"`
	Comment    string `json:"comment,omitempty"`
}

// columnFields is Column without its methods.
type columnFields Column

// storedColumn spells out the type, so that the stored form does not depend on
// the field names of another package.
type storedColumn struct {
	columnFields
	Kind  types.Kind `json:"kind"`
	Array bool       `json:"array,omitempty"`
	Mod   int32      `json:"mod,omitempty"`
}

// MarshalJSON writes the stored form.
func (c Column) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedColumn{columnFields(c), c.Type.Kind, c.Type.Array, c.Type.Mod})
}

// UnmarshalJSON reads the stored form.
func (c *Column) UnmarshalJSON(data []byte) error {
	var stored storedColumn
	err := json.Unmarshal(data, &stored)
	*c = Column(stored.columnFields)
	c.Type = types.Type{Kind: stored.Kind, Array: stored.Array, Mod: stored.Mod}
	return err
}

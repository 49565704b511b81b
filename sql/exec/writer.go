package exec

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// A Writer takes the rows that one statement changes. Defaults, casts, NOT NULL
// and CHECK are applied before rows reach it, and it copies what it keeps.
type Writer interface {
	// Insert adds rows, which have all the columns of a stream or a table.
	Insert(relation *catalog.Relation, rows *types.Batch) error
	// Table returns the means to change the rows that a table already has.
	Table(relation *catalog.Relation) (TableWriter, error)
}

// A TableWriter changes one table for one statement. Unlike the statement's
// scans, it sees what the statement has written.
type TableWriter interface {
	// Apply makes a change, row by row in order. A row that breaks a unique
	// index fails it with a *DuplicateError.
	Apply(change *Change) error
	// Untouched appends the positions of the row ids whose rows the statement
	// has not changed yet. Of an id that is there twice, the first counts.
	Untouched(dst []int32, ids *types.Vector) []int32
	// FindConflicts fills found for a run of the rows from first up to end. The
	// run stops before a row that could conflict with an earlier one in it.
	FindConflicts(rows *types.Batch, first, end int, arbiters []*catalog.Index, found *Conflicts) error
}

// Inert is a TableWriter that changes nothing, so no row can break a constraint.
type Inert struct{ TableWriter }

// Apply does nothing.
func (Inert) Apply(*Change) error { return nil }

// A Change is some rows leaving a table, entering it, or both.
type Change struct {
	// Old has all the columns of rows that are stored, and then their row ids.
	// It is nil for an insert.
	Old *types.Batch
	// New has the rows to store. If it is nil, all of Old is deleted.
	New *types.Batch
	// Replaces gives for each row of New the row of Old that it replaces, or -1.
	// If it is nil, the rows of Old and New pair up in order.
	Replaces []int32
	// Vacant lists indexes in which the rows that replace nothing are already
	// known to have no conflict.
	Vacant []*catalog.Index
	// Passing says that the rows of New are given write numbers, but are not stored.
	Passing bool
	// OldNumbers and NewNumbers, if set, are given the write numbers of Old's and New's rows.
	OldNumbers, NewNumbers *types.Vector
}

// Conflicts tells which stored rows stand in the way of a run of new rows.
type Conflicts struct {
	// Stored has all the columns of the rows in the way, and then their row ids.
	// If it is nil, they are not read.
	Stored *types.Batch
	// With gives for each row of the run its position in Stored, or -1.
	With []int32
	// Rewritten is set if the statement itself wrote one of the rows in the way.
	Rewritten bool
}

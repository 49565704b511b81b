package exec

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

// A Store is the data that one statement sees. Its scans all read the state at
// the statement's start: none sees what the statement itself writes.
type Store interface {
	Scan(scan Scan) (Rows, error)
	Writer
}

// Rows yields the result of a scan.
type Rows interface {
	// Next returns the next batch, or nil at the end. The batch is valid until
	// the next call. Its strings may be kept.
	Next() (*types.Batch, error)
	// Close is called exactly once, so a store may recycle the Rows.
	Close()
}

// A Scan says which rows and columns of a relation to read. The vectors that it
// names stay unchanged until its Rows are closed.
//
// A materialized view on a stream is read as its group keys followed by its
// aggregates (see plan.View), and the plan computes the view's columns on top.
type Scan struct {
	Relation *catalog.Relation
	// Columns are positions in Relation.Columns, ascending. With none, the
	// batches carry only their length. One past a table's columns is the write
	// number of each row, and past a view's come the states of its aggregates.
	Columns []int
	// RowIDs adds a last column, of type bytea, that names each row to a Writer.
	RowIDs bool

	// Index, if set, is what Keys, Low and High refer to, and the rows of each
	// probe come in its order.
	Index *catalog.Index
	// Keys, if set, has one row for each probe, and a column for each of the
	// first columns of Index, or for every group key of a view. The probes are
	// distinct and hold no NULL. A column has the class and the Key form of the
	// one that it is compared with, but perhaps not its type: bigint for integer.
	Keys *types.Batch
	// Low and High bound the index column that follows those in Keys.
	Low, High Bound
	// Backward reverses the order of a table's probes, and of the rows of each.
	Backward bool

	// Guard, if set, tells by some of Columns which rows are hidden. The reader
	// drops them anyway, but a view leaves them out before it finishes their aggregates.
	Guard *Guard
	// Sieve, if set, tells by one column which rows the reader has no use for. A
	// store may leave those out, to save computing their other columns.
	Sieve Sieve
	// SieveColumn is the place in Columns of that column.
	SieveColumn int
}

// A Sieve picks rows by their values in one column.
type Sieve interface {
	// Sift returns the ascending positions of the values to keep, reusing rows.
	Sift(values *types.Vector, rows []int32) []int32
}

// A Bound is one end of a range. A range holds no NULLs.
type Bound struct {
	// Value holds one value that is not NULL, or is nil for no bound.
	Value     *types.Vector
	Inclusive bool
}

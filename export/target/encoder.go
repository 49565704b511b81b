package target

import "github.com/weirdb/weir/sql/types"

// An Encoder appends rows of one shape to dst, in some format. One goroutine uses it.
type Encoder interface {
	// Header appends what comes before the rows of a file or a request, if anything.
	Header(dst []byte) []byte
	// Rows appends a batch, whose first row has the given number.
	Rows(dst []byte, batch *types.Batch, first int64) []byte
}

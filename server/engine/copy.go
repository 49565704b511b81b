package engine

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types/copyformat"
	"github.com/weirdb/weir/streams"
)

// A Copy is one COPY FROM.
type Copy struct {
	*streams.Copy
	// counted takes the number of rows, unless they pass through Statement.Insert.
	counted *int64
}

// Write takes the next bytes from the client. It may report the error of earlier ones.
func (c Copy) Write(data []byte) error { return storageError(c.Copy.Write(data)) }

// Finish returns the number of rows, once all are in the transaction.
func (c Copy) Finish() (int64, error) {
	rows, err := c.Copy.Finish()
	if c.counted != nil {
		*c.counted += rows
	}
	return rows, storageError(err)
}

// CopyFrom starts a COPY into a stream or a table. The caller aborts it in the end, also after Finish.
func (s *Statement) CopyFrom(target *plan.Target, options copyformat.Options, env *expr.Env) (Copy, error) {
	if target.Relation.Kind != catalog.Stream || s.txn.dedup.earlier != nil {
		return Copy{Copy: streams.CopyToTable(s, target, options, env)}, nil
	}
	writer, state, err := s.streamWriter(target.Relation)
	if err != nil {
		return Copy{}, err
	}
	return Copy{streams.CopyToStream(writer, state, target, options, env), &s.txn.dedup.rows}, nil
}

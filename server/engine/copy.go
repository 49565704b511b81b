package engine

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types/copyformat"
	"github.com/weirdb/weir/streams"
)

// CopyFrom starts a COPY into a stream or a table. The caller aborts it in the end, also after Finish.
func (s *Statement) CopyFrom(target *plan.Target, options copyformat.Options, env *expr.Env) (*streams.Copy, error) {
	if target.Relation.Kind != catalog.Stream {
		return streams.CopyToTable(s, target, options, env), nil
	}
	writer, state, err := s.streamWriter(target.Relation)
	if err != nil {
		return nil, err
	}
	return streams.CopyToStream(writer, state, target, options, env), nil
}

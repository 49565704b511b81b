package session

import (
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

// lookupPortal returns a portal for a simple query that can share the plan of earlier ones with other keys, or nil.
// It drops any error, which the query then meets again as it is written, with the right position.
func (s *Session) lookupPortal(text string) *portal {
	if len(text) > recentTextBytes || s.txn.state == failed || s.lookUp(request{text, simpleQuery}).trees != nil || checkText(text) != nil {
		return nil
	}
	general, constants := parser.Generalize(text)
	if len(constants) == 0 || s.activate(text) != nil {
		return nil
	}
	params, oids, values := make([]types.Type, len(constants)), make([]uint32, len(constants)), make([][]byte, len(constants))
	for i, constant := range constants {
		if values[i] = []byte(constant.Text); constant.Bits > 0 {
			params[i] = integerOf(constant.Bits)
			oids[i] = params[i].OID()
		}
	}
	st := s.generalStatement(general, params, oids)
	if st == nil || s.refresh(st) != nil {
		return nil
	}
	p, err := s.newPortal(st)
	if err != nil || p.bindValues(&Binding{Values: values}) != nil {
		return nil
	}
	return p
}

func integerOf(bits int) types.Type {
	if bits == 32 {
		return types.Int4.Type()
	}
	return types.Int8.Type()
}

func (s *Session) generalStatement(text string, params []types.Type, oids []uint32) *statement {
	r := request{text: text, form: generalQuery}
	if st := s.recall(r, oids); st != nil {
		return st
	}
	trees := s.lookUp(r).trees
	if trees == nil {
		trees, _ = parser.ParseWatched(text, parseWatcher{s})
	}
	if len(trees) != 1 {
		return nil
	}
	st := newStatement(text, trees[0])
	if st.params = params; !st.isQuery() {
		return nil
	}
	s.remember(r, trees, oids, st)
	return st
}

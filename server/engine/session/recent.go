package session

import (
	"slices"

	"github.com/weirdb/weir/sql/parser/ast"
)

// Many drivers send a query's whole text each time they run it, some under a new name, so a session
// remembers its latest short ones, with their plans and executors.
const (
	recentStatements = 16
	recentTextBytes  = 4 << 10
)

// A request is a query text, and how it came.
type request struct {
	text string
	form requestForm
}

type requestForm uint8

const (
	extendedQuery requestForm = iota
	simpleQuery
	// A generalQuery is a simple one with parameters in place of its keys.
	generalQuery
)

// A recent statement is the only one in its request.
type recent struct {
	trees     []ast.Statement
	paramOIDs []uint32
	statement *statement
}

// hasStringLiteral reports whether text may hold 'now' or 'today', which a plan
// keeps as a constant. A dollar sign starts a string unless a digit follows it.
func hasStringLiteral(text string) bool {
	for i := range len(text) - 1 {
		if text[i] == '\'' || text[i] == '$' && (text[i+1] < '0' || text[i+1] > '9') {
			return true
		}
	}
	return false
}

func (s *Session) lookUp(r request) recent {
	if len(r.text) > recentTextBytes {
		return recent{} // It is not worth hashing.
	}
	return s.recent[r]
}

// recall returns the statement that a request has made before, if making it anew
// would give the same.
func (s *Session) recall(r request, paramOIDs []uint32) *statement {
	known := s.lookUp(r)
	st := known.statement
	if st == nil || st.replanned || !slices.Equal(known.paramOIDs, paramOIDs) {
		return nil
	}
	if st.isPlanned() && st.plannedFor != s.planKey(s.txn.engine.Catalog()) {
		return nil
	}
	return st
}

// remember keeps the statement of a request. Of one that has a string literal it
// keeps only the tree.
func (s *Session) remember(r request, trees []ast.Statement, paramOIDs []uint32, st *statement) {
	if len(trees) != 1 || len(r.text) > recentTextBytes {
		return
	}
	if st.isPlanned() && hasStringLiteral(r.text) {
		st = nil
	}
	if s.recent == nil {
		s.recent = map[request]recent{}
	}
	if len(s.recent) == recentStatements {
		clear(s.recent)
	}
	s.recent[r] = recent{trees: trees, paramOIDs: paramOIDs, statement: st}
}

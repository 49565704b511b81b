package session

import (
	"strconv"
	"strings"
	"unsafe"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/views/live"
)

// committed is the depth of a cursor that has outlived its transaction.
const committed = -1

// A portal is a statement with values for its parameters, and how far it has run.
// A closed portal is its statement's spare, so that binding allocates nothing.
type portal struct {
	statement *statement
	env       expr.Env
	memory    spill.Workspace // of large values, and of stored rows
	values    []byte          // what text parameters borrow
	result    Result
	executor  *exec.Executor
	compiled  *plan.Plan // what executor runs

	portalState
}

// portalState is the part of a portal that starts afresh with each use.
type portalState struct {
	name        string
	depth       int // how many savepoints there were when it was made
	returnsRows bool
	started     bool
	// running is set while it runs, and stays set if that fails.
	running bool
	tag     Tag

	// access is set while executor is open.
	access *engine.Statement
	// subscription, if set, gives the rows in place of executor.
	subscription *live.Subscription
	// relay, if set, may take the subscription's rows while the portal waits for them.
	relay live.Relay
	// inner is the portal whose rows an EXECUTE or a COPY TO passes on.
	inner *portal
	rows  rows

	// These describe a cursor.
	declared             int64
	hold, scroll, binary bool
}

func (s *Session) newPortal(st *statement) (*portal, error) {
	p := st.spare
	st.spare = nil
	if p == nil {
		p = &portal{statement: st}
		p.env.Params = types.NewBatch(st.params...).Columns
		p.result.Format = &p.env.Format
		p.memory.Budget, p.env.Memory = s.registry.db.Budget(), &p.memory
	}
	p.portalState = portalState{depth: len(s.txn.savepoints)}
	p.result.binary = p.result.binary[:0]
	s.refreshEnv(&p.env)
	var err error
	p.result.Columns, p.returnsRows, err = s.columnsOf(st)
	return p, err
}

// innerPortal returns a portal for the query within DECLARE or COPY TO.
func (s *Session) innerPortal(outer *portal) (*portal, error) {
	st := *outer.statement
	if st.query == nil {
		query, err := plan.CopyQuery(st.tree.(*ast.Copy), s.scope(s.txn.engine.Catalog()))
		if err != nil {
			return nil, unplaced(err)
		}
		st.query = query
	}
	st.tree, st.spare, st.described = st.query, nil, false
	if err := s.refresh(&st); err != nil {
		return nil, err
	}
	inner, err := s.newPortal(&st)
	for i, param := range outer.env.Params {
		inner.env.Params[i].AppendFrom(param, 0)
	}
	return inner, err
}

// Bind makes a portal. The empty name replaces the unnamed portal.
func (s *Session) Bind(b *Binding) error {
	st, err := s.useStatement(b.Statement)
	if err != nil {
		return err
	}
	if err := s.vacate(b.Portal); err != nil {
		return err
	}
	p, err := s.newPortal(st)
	if err != nil {
		return err
	}
	if err := p.bindValues(b); err != nil {
		return err
	}
	if n := len(b.BinaryResults); n > 1 && p.returnsRows && n != len(p.result.Columns) {
		return sql.Errorf(sql.ProtocolViolation, "bind message has %d result formats but query has %d columns", n, len(p.result.Columns))
	}
	p.result.binary = append(p.result.binary, b.BinaryResults...)
	s.keepPortal(b.Portal, p)
	return nil
}

func (p *portal) bindValues(b *Binding) error {
	st := p.statement
	if n := len(b.BinaryValues); n > 1 && n != len(b.Values) {
		return sql.Errorf(sql.ProtocolViolation, "bind message has %d parameter formats but %d parameters", n, len(b.Values))
	}
	if len(b.Values) != len(st.params) {
		return sql.Errorf(sql.ProtocolViolation, `bind message supplies %d parameters, but prepared statement "%s" requires %d`,
			len(b.Values), b.Statement, len(st.params))
	}
	p.values = p.values[:0]
	// Only rows on their way into a relation may borrow memory that is used again.
	borrow := isPlainInsert(st.tree)
	for i, value := range b.Values {
		if err := p.bindValue(p.env.Params[i], value, formats(b.BinaryValues).isBinary(i), borrow); err != nil {
			failure := *sql.AsError(err)
			failure.Where = "unnamed portal parameter $" + strconv.Itoa(i+1)
			if b.Portal != "" {
				failure.Where = `portal "` + b.Portal + `" parameter $` + strconv.Itoa(i+1)
			}
			return &failure
		}
	}
	return nil
}

func (p *portal) bindValue(param *types.Vector, value []byte, binary, borrow bool) error {
	param.Reset()
	switch {
	case value == nil:
		param.AppendNull()
		return nil
	case binary && !param.Type.Is(types.Text) && !param.Type.Is(types.Varchar): // Their two forms are the same.
		return param.AppendBinary(value, &p.env.Format)
	}
	text := unsafe.String(unsafe.SliceData(value), len(value))
	if err := types.CheckText(text); err != nil {
		return err
	}
	switch {
	case param.Type.Class() != types.Strings:
	case borrow:
		start := len(p.values)
		p.values = append(p.values, value...)
		text = unsafe.String(unsafe.SliceData(p.values[start:]), len(value))
	default:
		text = strings.Clone(text)
	}
	return param.AppendText(text, &p.env.Format)
}

// isPlainInsert reports whether a statement does nothing but insert literals and parameters.
func isPlainInsert(tree ast.Statement) bool {
	insert, ok := tree.(*ast.Insert)
	return ok && insert.Literals != nil && insert.With == nil && insert.OnConflict == nil && len(insert.Returning) == 0
}

// vacate makes sure that a name is free for a new portal.
func (s *Session) vacate(name string) error {
	switch {
	case name == "":
		s.ClosePortal("")
		return nil
	case s.portals[name] != nil:
		return sql.Errorf(sql.DuplicateCursor, `cursor "%s" already exists`, name)
	case len(s.portals) >= sql.MaxPortals:
		return sql.Errorf(sql.ProgramLimitExceeded, "a session can have %d cursors at most", sql.MaxPortals)
	default:
		return checkText(name)
	}
}

func (s *Session) keepPortal(name string, p *portal) {
	if name == "" {
		s.unnamedPortal = p
		return
	}
	p.name, p.declared = strings.Clone(name), s.statementTime
	s.portals[p.name] = p
}

func (s *Session) findPortal(name string) (*portal, error) {
	p := s.unnamedPortal
	if name != "" {
		p = s.portals[name]
	}
	switch {
	case p != nil:
		return p, s.admit(p.statement.tree)
	case s.txn.state == failed: // The failure has closed it.
		return nil, errFailedTransaction
	default:
		return nil, sql.Errorf(sql.InvalidCursorName, `portal "%s" does not exist`, name)
	}
}

// DescribePortal returns a portal's result, or nil if it has none.
func (s *Session) DescribePortal(name string) (*Result, error) {
	p, err := s.findPortal(name)
	if err != nil || !p.returnsRows {
		return nil, err
	}
	return &p.result, nil
}

// ClosePortal closes a portal, if there is one of that name.
func (s *Session) ClosePortal(name string) {
	p := s.unnamedPortal
	if name == "" {
		s.unnamedPortal = nil
	} else {
		p = s.portals[name]
		delete(s.portals, name)
	}
	if p != nil {
		p.close()
	}
}

func (s *Session) closePortals(doomed func(*portal) bool) {
	if s.unnamedPortal != nil && doomed(s.unnamedPortal) {
		s.ClosePortal("")
	}
	for name, p := range s.portals {
		if doomed(p) {
			s.ClosePortal(name)
		}
	}
}

func (p *portal) close() {
	if p.inner != nil {
		p.inner.close()
	}
	if p.subscription != nil {
		p.subscription.Close()
	}
	p.release()
	p.memory.Clear()
	if !p.running {
		p.portalState = portalState{}
		p.statement.spare = p
	}
}

// release lets go of the executor's scans and the snapshot under them.
func (p *portal) release() {
	if access := p.access; access != nil {
		p.access = nil
		defer access.Close()
		p.executor.Close()
	}
}

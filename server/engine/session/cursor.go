package session

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

var errForwardOnly = sql.Errorf(sql.ObjectNotInPrerequisiteState, "cursor can only scan forward").
	WithHint("Declare it with SCROLL option to enable backward scan.")

// declare opens a cursor. A plain one reads its query as it is fetched. One that
// scrolls, or outlives its transaction, stores the whole result at once.
func (s *Session) declare(p *portal, tree *ast.DeclareCursor) error {
	if !tree.Hold && !s.txn.outlastsStatement() {
		return needsBlock("DECLARE CURSOR")
	}
	if err := s.vacate(tree.Name); err != nil {
		return err
	}
	cursor, err := s.innerPortal(p)
	if err != nil {
		return err
	}
	cursor.started, cursor.hold, cursor.scroll, cursor.binary = true, tree.Hold, tree.Scroll, tree.Binary
	cursor.result.binary = formats{tree.Binary}
	s.keepPortal(tree.Name, cursor)
	if err := s.start(cursor); err != nil || !cursor.hold && !cursor.scroll || cursor.subscribes() {
		return err
	}
	stored := newCollector(cursor)
	_, err = s.forward(cursor, allRows, stored, nil)
	cursor.rows = rows{batch: stored.batch}
	return err
}

func (s *Session) findCursor(name string) (*portal, error) {
	if cursor := s.portals[name]; cursor != nil {
		return cursor, nil
	}
	return nil, sql.Errorf(sql.InvalidCursorName, `cursor "%s" does not exist`, name)
}

func (s *Session) closeCursor(name string) (string, error) {
	if name == "" {
		s.closeCursors()
		return "CLOSE CURSOR ALL", nil
	}
	_, err := s.findCursor(name)
	s.ClosePortal(name)
	return "CLOSE CURSOR", err
}

// closeCursors leaves only the unnamed portal.
func (s *Session) closeCursors() {
	s.closePortals(func(p *portal) bool { return p.name != "" })
}

// fetch runs FETCH or MOVE. The rows that it fetches become those of p.
func (s *Session) fetch(p *portal, tree *ast.Fetch) (Tag, error) {
	cursor, err := s.findCursor(tree.Cursor)
	if err != nil {
		return Tag{}, err
	}
	// The cursor may be another than when p was bound and described.
	if !cursor.returnsRows || !tree.Move && (!p.returnsRows || !sameColumns(p.result.Columns, cursor.result.Columns)) {
		return Tag{}, cursor.cannotRun()
	}
	if err := cursor.enter(); err != nil {
		return Tag{}, err
	}
	if !cursor.started {
		cursor.started = true
		if err := s.start(cursor); err != nil {
			return Tag{}, err
		}
	}
	m := move{session: s, cursor: cursor}
	tag := Tag{Command: "MOVE", Counted: true}
	if !tree.Move {
		fetched := newCollector(p)
		m.sink, p.rows.batch, tag.Command = fetched, fetched.batch, "FETCH"
	}
	tag.Rows, err = m.run(tree)
	cursor.running = err != nil
	return tag, err
}

// A move is one FETCH or MOVE of a cursor. Its methods return the rows passed.
type move struct {
	session *Session
	cursor  *portal
	sink    RowSink // nil for MOVE
}

func (m move) run(tree *ast.Fetch) (int64, error) {
	count := max(tree.Count, -allRows)
	if tree.All {
		count = allRows
	}
	if tree.Direction == ast.FetchBackward {
		count = -count
	}
	switch {
	case m.cursor.subscribes() && (count <= 0 || tree.Direction == ast.FetchAbsolute || tree.Direction == ast.FetchRelative):
		return 0, sql.Unsupported("a FETCH or MOVE of a subscription that is not forward")
	case tree.Direction == ast.FetchAbsolute:
		return m.absolute(count)
	case count == 0:
		return m.again()
	case tree.Direction == ast.FetchRelative && count > 0:
		return m.skipTo(count)
	case tree.Direction == ast.FetchRelative:
		return m.absolute(max(m.current()+count, 0))
	case count > 0:
		return m.session.forward(m.cursor, count, m.sink, nil)
	default:
		return m.backward(-count)
	}
}

// current is the number of the row that the cursor is on: 0 before the first,
// and one more than the last after it.
func (m move) current() int64 {
	r := m.cursor.rows
	if m.cursor.inner != nil {
		r = m.cursor.inner.rows
	}
	if r.pastEnd {
		return r.position + 1
	}
	return r.position
}

// skipTo fetches the nth row ahead.
func (m move) skipTo(n int64) (int64, error) {
	if _, err := m.session.forward(m.cursor, n-1, nil, nil); err != nil {
		return 0, err
	}
	return m.session.forward(m.cursor, 1, m.sink, nil)
}

// absolute fetches row n, which counts from the end if it is negative.
func (m move) absolute(n int64) (int64, error) {
	switch {
	case n > m.current():
		return m.skipTo(n - m.current())
	case n == 0 && m.current() == 0:
		return 0, nil
	case !m.cursor.scroll:
		return 0, errForwardOnly
	case n < 0:
		n = max(int64(m.cursor.rows.batch.Len)+1+n, 0)
	}
	if m.seek(0); n == 0 {
		return 0, nil
	}
	return m.skipTo(n)
}

// again fetches the current row.
func (m move) again() (int64, error) {
	onRow := m.current() > 0 && !m.cursor.rows.pastEnd
	if !onRow || m.sink == nil {
		return types.BoolInt(onRow), nil
	}
	return m.absolute(m.current())
}

func (m move) backward(count int64) (int64, error) {
	if !m.cursor.scroll {
		return 0, errForwardOnly
	}
	from, batch := m.current(), m.cursor.rows.batch
	m.seek(max(from-count, 0))
	n := max(min(count, from-1), 0)
	for i := int64(1); i <= n && m.sink != nil; i++ {
		if err := m.sink.Rows(nil, batch, int(from-i-1), int(from-i)); err != nil {
			return 0, err
		}
	}
	return n, nil
}

// seek puts a stored cursor on a row, or before the first.
func (m move) seek(position int64) {
	m.cursor.rows = rows{batch: m.cursor.rows.batch, next: int(position), position: position}
}

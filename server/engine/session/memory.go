package session

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
)

const (
	// messageCopies is for a message's buffer, its text and its values.
	messageCopies = 3
	// preparedFactor is about the least that a tree and a plan take for each byte of their text.
	preparedFactor = 8
	largeRowBytes  = 1 << 20
)

// requestMemory counts what a session's own texts take of the budget.
type requestMemory struct {
	workspace         spill.Workspace
	message, prepared spill.Account
	// messageBytes is for the message in hand.
	messageBytes, preparedBytes int
}

func (m *requestMemory) start(budget *spill.Budget) {
	m.workspace.Budget, m.message.Workspace, m.prepared.Workspace = budget, &m.workspace, &m.workspace
}

// AdmitMessage reserves memory for a large message, before it is read and until EndMessage.
func (s *Session) AdmitMessage(length int) error {
	s.memory.messageBytes = messageCopies * length
	return s.memory.message.Need(s.memory.messageBytes, "A message")
}

// EndMessage gives back what a message and its parse have reserved.
func (s *Session) EndMessage() {
	s.memory.messageBytes = 0
	s.memory.message.Release()
}

// admitRows reserves memory for printing the longest of some rows. Its columns may
// share one value, so it can be far larger than anything that has been counted.
func (s *Session) admitRows(batch *types.Batch, first, end int) error {
	if batch.Footprint(first, end) <= largeRowBytes {
		return nil
	}
	longest := 0
	for row := first; row < end; row++ {
		longest = max(longest, batch.Footprint(row, row+1))
	}
	if longest > sql.MaxResultRowBytes {
		return ErrRowTooLong
	}
	return s.memory.message.Need(s.memory.messageBytes+2*longest, "A row of a result")
}

// parseWatcher is a session as the parser sees it.
type parseWatcher struct{ *Session }

func (w parseWatcher) Notice(notice *sql.Error) { w.notice("NOTICE", notice) }

func (w parseWatcher) Weighs(bytes int) error {
	if err := w.canceled(); err != nil {
		return err
	}
	return w.memory.message.Need(w.memory.messageBytes+bytes, "A statement")
}

// reservePrepared makes room for one more prepared statement.
func (s *Session) reservePrepared(st *statement) error {
	m := &s.memory
	if err := m.prepared.Need(m.preparedBytes+st.weight(), "A session's prepared statements"); err != nil {
		return err
	}
	m.preparedBytes += st.weight()
	return nil
}

func (st *statement) weight() int {
	// The text of a PREPARE may be a whole script, which its other statements share.
	if st.fromSQL {
		return preparedFactor * len(st.tree.SQL())
	}
	return preparedFactor * len(st.text)
}

// dropPrepared forgets a prepared statement, if there is one of that name.
func (s *Session) dropPrepared(name string) {
	if st := s.statements[name].statement; st != nil {
		delete(s.statements, name)
		s.memory.preparedBytes -= st.weight()
		s.memory.prepared.Release()
		_ = s.memory.prepared.Need(s.memory.preparedBytes, "") // If another has taken the room, the next statement is refused.
	}
}

func (s *Session) dropAllPrepared() {
	clear(s.statements)
	s.memory.preparedBytes = 0
	s.memory.prepared.Release()
}

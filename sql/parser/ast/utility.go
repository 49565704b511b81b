package ast

// TransactionModes are the modes of a transaction. Zero is "not written".
type TransactionModes struct {
	// Isolation is as SHOW prints it: "read committed", "serializable", ...
	Isolation            string
	ReadOnly, Deferrable *bool
}

// Begin is BEGIN, or with Start, START TRANSACTION.
type Begin struct {
	Source
	Start bool
	Modes TransactionModes
}

// Commit is COMMIT or END.
type Commit struct {
	Source
	Chain bool
}

// Rollback is ROLLBACK or ABORT.
type Rollback struct {
	Source
	Chain bool
}

// Savepoint is SAVEPOINT.
type Savepoint struct {
	Source
	Name string
}

// Release is RELEASE SAVEPOINT.
type Release struct {
	Source
	Name string
}

// RollbackTo is ROLLBACK TO SAVEPOINT.
type RollbackTo struct {
	Source
	Name string
}

// SetTransaction is SET TRANSACTION, or with Session, SET SESSION
// CHARACTERISTICS AS TRANSACTION.
type SetTransaction struct {
	Source
	Session bool
	Modes   TransactionModes
}

// Set is SET. The special forms arrive under their settings' names: timezone,
// client_encoding, search_path, role and session_authorization.
type Set struct {
	Source
	Local bool
	Name  string // In lower case.
	// Values are words (folded), strings' contents and signed numbers. There
	// are none for DEFAULT.
	Values []string
}

// Reset is RESET. Name is as in Set, or "all".
type Reset struct {
	Source
	Name string
}

// Show is SHOW. Name is as in Set, or transaction_isolation, or "all".
type Show struct {
	Source
	Name string
}

// Backup is BACKUP.
type Backup struct{ Source }

// Discard is DISCARD. What is "ALL", "PLANS", "SEQUENCES" or "TEMP".
type Discard struct {
	Source
	What string
}

// Prepare is PREPARE. Statement has its text.
type Prepare struct {
	Source
	Name      string
	Types     []*TypeName
	Statement Statement
}

// Execute is EXECUTE.
type Execute struct {
	Source
	Name string
	Args []Expr
}

// Deallocate is DEALLOCATE. Name is empty for ALL.
type Deallocate struct {
	Source
	Name string
}

// Subscribe is SUBSCRIBE. Query has its text.
type Subscribe struct {
	Source
	Query *Select
}

// DeclareCursor is DECLARE. Query, a *Select or a *Subscribe, has its text.
type DeclareCursor struct {
	Source
	Name                 string
	Binary, Scroll, Hold bool
	Query                Statement
}

// A FetchDirection says how FETCH reads its count.
type FetchDirection uint8

// The directions. NEXT is forward 1, PRIOR backward 1, FIRST absolute 1 and
// LAST absolute -1.
const (
	FetchForward FetchDirection = iota
	FetchBackward
	FetchAbsolute
	FetchRelative
)

// Fetch is FETCH or MOVE.
type Fetch struct {
	Source
	Move      bool
	Cursor    string
	Direction FetchDirection
	// Count may be negative. It does not apply with All.
	Count int64
	All   bool
}

// CloseCursor is CLOSE. Name is empty for ALL.
type CloseCursor struct {
	Source
	Name string
}

// Listen is LISTEN.
type Listen struct {
	Source
	Channel string
}

// Unlisten is UNLISTEN. Channel is empty for *.
type Unlisten struct {
	Source
	Channel string
}

// Notify is NOTIFY.
type Notify struct {
	Source
	Channel, Payload string
}

// Explain is EXPLAIN. A bare ANALYZE or VERBOSE arrives as an option.
type Explain struct {
	Source
	Options   []Option
	Statement Statement
}

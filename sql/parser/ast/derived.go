package ast

// CreateDerivedStream is CREATE STREAM .. AS, or CREATE ALERT.
type CreateDerivedStream struct {
	Source
	Name        Name
	IfNotExists bool
	Alert       bool
	// Partition and Target have an empty Name if their clause is absent.
	Partition, Target Ident
	// Query is nil for CHANGES OF, which names ChangesOf.
	Query     *Select
	ChangesOf Name
	Window    *PredicateWindow
}

// A PredicateWindow is the WINDOW clause of a derived stream. An absent condition is nil.
type PredicateWindow struct {
	Pos
	Open, Emit, Close *StoredExpr
}

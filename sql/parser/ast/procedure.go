package ast

// CreateProcedure is CREATE PROCEDURE with a body of SQL.
type CreateProcedure struct {
	Source
	Name      Name
	OrReplace bool
	// Allowed are the roles that may call it, beside its owner.
	Allowed    []Role
	Partitions []ProcedurePartition
	Body       []ProcedureStep
}

// A ProcedureStep is one statement of a procedure. It has a text of its own, in
// which the parameters count from $1, and the positions in its tree refer to that.
type ProcedureStep struct {
	Statement Statement
	Shifts    []Shift
}

// A Shift says that a step's text, from position From on, lies By bytes further
// on in the statement that defines the procedure.
type Shift struct{ From, By int }

// Origin turns a position in the step's text into one in the defining statement. Zero stays zero.
func (s ProcedureStep) Origin(position int) int {
	origin := position
	for _, shift := range s.Shifts {
		if shift.From <= position {
			origin = position + shift.By
		}
	}
	return origin
}

// A ProcedurePartition names the column whose value one parameter gives.
type ProcedurePartition struct {
	Pos
	Relation Name
	Column   Ident
	// Parameter counts from 0.
	Parameter int
}

// AlterProcedure states the partitioning of a procedure that exists.
type AlterProcedure struct {
	Source
	Name       Name
	Partitions []ProcedurePartition
}

// CallProcedure is CALL. Name has one to three parts.
type CallProcedure struct {
	Source
	Name    []string
	NamePos Pos
	Args    []Expr
}

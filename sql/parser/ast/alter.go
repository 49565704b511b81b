package ast

// Alter is ALTER of a relation, an index or a schema. The parser allows each
// action only on the kinds for which the grammar has it.
type Alter struct {
	Source
	Kind     ObjectKind
	Name     Name
	IfExists bool
	Actions  []AlterAction
}

// An AlterAction is one of the actions in this file.
type AlterAction interface {
	Node
	alterAction()
}

// AddColumn is ADD COLUMN.
type AddColumn struct {
	Pos
	Column      *ColumnDef
	IfNotExists bool
}

// DropColumn is DROP COLUMN.
type DropColumn struct {
	Pos
	Column            string
	IfExists, Cascade bool
}

// SetDefault is ALTER COLUMN .. SET DEFAULT, or with no Default, DROP DEFAULT.
type SetDefault struct {
	Pos
	Column  string
	Default *StoredExpr
}

// SetNotNull is ALTER COLUMN .. SET NOT NULL or DROP NOT NULL.
type SetNotNull struct {
	Pos
	Column  string
	NotNull bool
}

// SetType is ALTER COLUMN .. TYPE. Using may be nil.
type SetType struct {
	Pos
	Column string
	Type   *TypeName
	Using  *StoredExpr
}

// AddIdentity is ALTER COLUMN .. ADD GENERATED .. AS IDENTITY.
type AddIdentity struct {
	Pos
	Column   string
	Identity *Constraint
}

// AlterIdentity is ALTER COLUMN .. with SET GENERATED, RESTART, or SET of a sequence's option.
type AlterIdentity struct {
	Pos
	Column string
	// Generated says that Always was given.
	Generated, Always bool
	Sequence          []SequenceOption
}

// DropIdentity is ALTER COLUMN .. DROP IDENTITY.
type DropIdentity struct {
	Pos
	Column   string
	IfExists bool
}

// AddConstraint is ADD of a table constraint.
type AddConstraint struct {
	Pos
	Constraint *Constraint
}

// DropConstraint is DROP CONSTRAINT.
type DropConstraint struct {
	Pos
	Name              string
	IfExists, Cascade bool
	// Implied is set if the user did not write the action, and so needs no notice of it.
	Implied bool
}

// Rename is RENAME TO.
type Rename struct {
	Pos
	To string
}

// RenameColumn is RENAME COLUMN.
type RenameColumn struct {
	Pos
	From, To string
}

// RenameConstraint is RENAME CONSTRAINT.
type RenameConstraint struct {
	Pos
	From, To string
}

// SetSchema is SET SCHEMA.
type SetSchema struct {
	Pos
	Schema string
}

// SetOwner is OWNER TO.
type SetOwner struct {
	Pos
	Owner Role
}

// SetExport is a stream's EXPORT TO TARGET, or with no Target, NO EXPORT.
type SetExport struct {
	Pos
	Target string
}

// SetRowSecurity is ENABLE or DISABLE ROW LEVEL SECURITY.
type SetRowSecurity struct {
	Pos
	Enable bool
}

// DiscardBacklog is a stream's DISCARD BACKLOG.
type DiscardBacklog struct{ Pos }

// SetSequenceOptions holds the options of ALTER SEQUENCE.
type SetSequenceOptions struct {
	Pos
	Options []SequenceOption
}

func (*AddColumn) alterAction()          {}
func (*DropColumn) alterAction()         {}
func (*SetDefault) alterAction()         {}
func (*SetNotNull) alterAction()         {}
func (*SetType) alterAction()            {}
func (*AddIdentity) alterAction()        {}
func (*AlterIdentity) alterAction()      {}
func (*DropIdentity) alterAction()       {}
func (*AddConstraint) alterAction()      {}
func (*DropConstraint) alterAction()     {}
func (*Rename) alterAction()             {}
func (*RenameColumn) alterAction()       {}
func (*RenameConstraint) alterAction()   {}
func (*SetSchema) alterAction()          {}
func (*SetOwner) alterAction()           {}
func (*SetExport) alterAction()          {}
func (*DiscardBacklog) alterAction()     {}
func (*SetSequenceOptions) alterAction() {}
func (*SetRowSecurity) alterAction()     {}

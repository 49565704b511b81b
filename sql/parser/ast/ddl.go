package ast

// An ObjectKind is the kind of object that a statement names.
type ObjectKind uint8

// The kinds of objects.
const (
	TableObject ObjectKind = iota
	StreamObject
	ViewObject
	MaterializedViewObject
	IndexObject
	SequenceObject
	SchemaObject
	ColumnObject
	ConstraintObject
	PolicyObject
	RoleObject
	DatabaseObject
	TargetObject
	AlertObject
	ProcedureObject
	TaskObject
	FunctionObject
)

// String returns the kind's keywords, as in a command tag.
func (k ObjectKind) String() string {
	return [...]string{
		"TABLE", "STREAM", "VIEW", "MATERIALIZED VIEW", "INDEX", "SEQUENCE", "SCHEMA",
		"COLUMN", "CONSTRAINT", "POLICY", "ROLE", "DATABASE", "TARGET", "ALERT",
		"PROCEDURE", "TASK", "FUNCTION",
	}[k]
}

// A ColumnDef defines a column.
type ColumnDef struct {
	Pos
	Name      string
	Type      *TypeName
	Collation *Name
	// Constraints are in the order written; conflicts among them are not checked.
	Constraints []*Constraint
}

// A ConstraintKind says what a Constraint demands.
type ConstraintKind uint8

// The kinds of constraints. The parser refuses foreign keys, exclusion and
// deferrable constraints, and generated columns.
const (
	NotNullConstraint ConstraintKind = iota
	NullConstraint
	DefaultConstraint
	CheckConstraint
	PrimaryKeyConstraint
	UniqueConstraint
	IdentityConstraint
)

// A Constraint belongs to a column or to a table.
type Constraint struct {
	Pos
	Kind ConstraintKind
	Name string // Empty if not written.
	// Columns are those of a table's PRIMARY KEY, UNIQUE or NOT NULL.
	Columns []Ident
	// Expr is that of DEFAULT or CHECK.
	Expr             *StoredExpr
	NullsNotDistinct bool
	// Always and Sequence describe GENERATED .. AS IDENTITY.
	Always   bool
	Sequence []SequenceOption
}

// A TTL is `USING TTL Amount Unit ON COLUMN Column`.
type TTL struct {
	Pos
	Amount int64
	Unit   string // "second", "minute", "hour" or "day".
	Column Ident
}

// CreateTable is CREATE TABLE with a list of columns.
type CreateTable struct {
	Source
	Name        Name
	IfNotExists bool
	Columns     []*ColumnDef
	Constraints []*Constraint
	// MigrateTo has an empty Name if the clause is absent.
	MigrateTo Ident
	TTL       *TTL
	Export    *TableExport
}

// CreateTableAs is CREATE TABLE .. AS. Query has its text.
type CreateTableAs struct {
	Source
	Name        Name
	IfNotExists bool
	Columns     []Ident
	Query       *Select
	NoData      bool
}

// CreateStream is CREATE STREAM.
type CreateStream struct {
	Source
	Name        Name
	IfNotExists bool
	Columns     []*ColumnDef
	Constraints []*Constraint
	// Partition and Target have an empty Name if their clause is absent.
	Partition, Target Ident
}

// CreateView is CREATE [MATERIALIZED] VIEW. Query has its text.
type CreateView struct {
	Source
	Name         Name
	Materialized bool
	OrReplace    bool
	IfNotExists  bool
	Columns      []Ident
	// MigrateTo has an empty Name if the clause is absent.
	MigrateTo Ident
	TTL       *TTL
	Options   []Option
	Query     *Select
	NoData    bool
}

// Refresh is REFRESH MATERIALIZED VIEW.
type Refresh struct {
	Source
	Name         Name
	Concurrently bool
	NoData       bool
	// Target has an empty Name without FROM TARGET.
	Target Ident
	Force  bool
}

// An IndexElement is a key of an index: a Column, or else an Expr.
type IndexElement struct {
	Pos
	Column     string
	Expr       *StoredExpr
	Descending bool
	// NullsFirst is as written, or else the default for the direction.
	NullsFirst bool
}

// CreateIndex is CREATE INDEX.
type CreateIndex struct {
	Source
	Name             Ident // Empty if not written.
	Relation         Name
	Unique           bool
	Concurrently     bool
	IfNotExists      bool
	Method           string // Empty if not written.
	Elements         []IndexElement
	Include          []Ident
	NullsNotDistinct bool
	Where            *StoredExpr
}

// A SequenceOption is an option of a sequence. Its Name is one of "as",
// "increment", "minvalue", "maxvalue", "start", "restart", "cache", "cycle"
// and "owned by". The parser refuses repeats.
type SequenceOption struct {
	Pos
	Name string
	// No is set by NO MINVALUE, NO MAXVALUE, NO CYCLE, OWNED BY NONE, and
	// RESTART without a value.
	No    bool
	Value int64
	Type  *TypeName  // Of AS.
	Owner *ColumnRef // Of OWNED BY.
}

// CreateSequence is CREATE SEQUENCE.
type CreateSequence struct {
	Source
	Name        Name
	IfNotExists bool
	Options     []SequenceOption
}

// CreateSchema is CREATE SCHEMA. Without a Name it is named after its Owner.
type CreateSchema struct {
	Source
	Name        Ident
	IfNotExists bool
	Owner       *Role
}

// Drop is DROP of relations, indexes or schemas.
type Drop struct {
	Source
	Kind         ObjectKind
	Names        []Name
	IfExists     bool
	Cascade      bool
	Concurrently bool
}

// Comment is COMMENT ON. An empty Comment, as from IS NULL, removes it.
type Comment struct {
	Source
	Kind ObjectKind
	// Name is the object, or the relation of a column, constraint or policy,
	// which Member then names.
	Name    Name
	Member  string
	Comment string
}

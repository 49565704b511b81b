package ast

// A TableExport sends some kinds of change of a table's rows to a target.
type TableExport struct {
	Target                               Ident
	Insert, Delete, UpdateOld, UpdateNew bool
}

// SetPartitionColumn names the column that keys a relation's exported rows.
type SetPartitionColumn struct {
	Pos
	Column Ident
}

// SetTTL gives a table a TTL, in the place of any that it has.
type SetTTL struct {
	Pos
	TTL *TTL
}

// MakeStream turns an empty table into a stream that exports to Target.
type MakeStream struct {
	Pos
	Target string
}

func (*SetPartitionColumn) alterAction() {}
func (*SetTTL) alterAction()             {}
func (*MakeStream) alterAction()         {}

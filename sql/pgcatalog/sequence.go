package pgcatalog

import "github.com/weirdb/weir/sql/catalog"

// sequenceTable returns the one row that a sequence has when it is read as a table.
func sequenceTable(sequence *catalog.Relation) *table {
	return &table{relation: sequence, rows: func(s *State, emit func(row)) {
		value, called := s.Engine.SequencePosition(sequence)
		emit(row{"last_value": value, "log_cnt": 0, "is_called": called})
	}}
}

// lastValue returns the latest value of a sequence, or nil if it has none or the user may not know.
func (s *State) lastValue(sequence *catalog.Relation) any {
	held, _ := s.Catalog.Held(s.user(), sequence.ACL())
	if value, called := s.Engine.SequencePosition(sequence); called && held&(catalog.Select|catalog.Usage) != 0 {
		return value
	}
	return nil
}

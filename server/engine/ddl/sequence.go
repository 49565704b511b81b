package ddl

import (
	"math"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// integerLimits holds the greatest value of each type that a sequence may have.
var integerLimits = map[types.Kind]int64{types.Int2: math.MaxInt16, types.Int4: math.MaxInt32, types.Int8: math.MaxInt64}

func isInteger(t types.Type) bool { return !t.Array && integerLimits[t.Kind] != 0 }

func (c *command) createSequence(s *ast.CreateSequence) error {
	schema, err := c.place(s.Name, s.IfNotExists)
	if schema == nil {
		return err
	}
	return c.configureSequence(c.newSequence(schema.ID, s.Name.Name, types.Int8), s.Options)
}

// newSequence returns a sequence that configureSequence has yet to complete.
func (c *command) newSequence(schema catalog.ID, name string, kind types.Kind) *catalog.Relation {
	sequence := c.newRelation(catalog.Sequence, schema, name)
	sequence.Sequence = &catalog.SequenceOptions{Kind: kind, Increment: 1, Cache: 1}
	sequence.Columns = []catalog.Column{
		{ID: 1, Name: "last_value", Type: types.Int8.Type()},
		{ID: 2, Name: "log_cnt", Type: types.Int8.Type()},
		{ID: 3, Name: "is_called", Type: types.Bool.Type()},
	}
	sequence.LastColumn = 3
	return sequence
}

// configureSequence applies options to a new sequence or a copy of an old one,
// and puts it in the catalog.
func (c *command) configureSequence(sequence *catalog.Relation, list []ast.SequenceOption) error {
	isNew := c.catalog.Relation(sequence.ID) == nil
	s := sequence.Sequence
	options := map[string]ast.SequenceOption{}
	for _, option := range list {
		options[option.Name] = option
	}
	if as, ok := options["as"]; ok {
		t, err := plan.ResolveType(as.Type)
		if err != nil {
			return err
		}
		if !isInteger(t) {
			return invalidOption("sequence type must be smallint, integer, or bigint")
		}
		retypeSequence(s, t.Kind)
	}
	setNumbers(s, options, isNew)
	if err := checkSequence(s); err != nil {
		return err
	}
	if restart, ok := options["restart"]; ok {
		c.restartSequence(sequence)
		if !restart.No {
			s.First = restart.Value
		}
		if err := checkWithin(s, "RESTART", s.First); err != nil {
			return err
		}
	} else if !isNew {
		if err := c.checkPosition(sequence); err != nil {
			return err
		}
	}
	if owner, ok := options["owned by"]; ok {
		if err := c.setSequenceOwner(sequence, owner); err != nil {
			return err
		}
	}
	c.put(sequence)
	return nil
}

// checkPosition fails if a sequence stands outside its new bounds.
func (c *command) checkPosition(sequence *catalog.Relation) error {
	return c.scanAll(sequence, func(state *types.Batch) error {
		return checkWithin(sequence.Sequence, "RESTART", state.Columns[0].Ints[0])
	})
}

// restartSequence leaves the old state behind, so that a rollback finds it again.
func (c *command) restartSequence(sequence *catalog.Relation) {
	sequence.Storage, sequence.Sequence.First = c.newID(), sequence.Sequence.Start
}

// retypeSequence changes the type. A bound at the old type's limit follows it.
func retypeSequence(s *catalog.SequenceOptions, kind types.Kind) {
	before, after := integerLimits[s.Kind], integerLimits[kind]
	if s.Max == before {
		s.Max = after
	}
	if s.Min == -before-1 {
		s.Min = -after - 1
	}
	s.Kind = kind
}

func setNumbers(s *catalog.SequenceOptions, options map[string]ast.SequenceOption, isNew bool) {
	set := func(name string, field *int64, standard int64) {
		switch option, given := options[name]; {
		case given && !option.No:
			*field = option.Value
		case given || isNew:
			*field = standard
		}
	}
	set("increment", &s.Increment, 1)
	set("cache", &s.Cache, 1)
	if limit := integerLimits[s.Kind]; s.Increment > 0 {
		set("minvalue", &s.Min, 1)
		set("maxvalue", &s.Max, limit)
		set("start", &s.Start, s.Min)
	} else {
		set("minvalue", &s.Min, -limit-1)
		set("maxvalue", &s.Max, -1)
		set("start", &s.Start, s.Max)
	}
	if cycle, given := options["cycle"]; given {
		s.Cycle = !cycle.No
	}
	if isNew {
		s.First = s.Start
	}
}

func checkSequence(s *catalog.SequenceOptions) error {
	switch limit := integerLimits[s.Kind]; {
	case s.Increment == 0:
		return invalidOption("INCREMENT must not be zero")
	case s.Max > limit || s.Max < -limit-1:
		return invalidOption("MAXVALUE (%d) is out of range for sequence data type %s", s.Max, s.Kind.Type())
	case s.Min > limit || s.Min < -limit-1:
		return invalidOption("MINVALUE (%d) is out of range for sequence data type %s", s.Min, s.Kind.Type())
	case s.Min >= s.Max:
		return invalidOption("MINVALUE (%d) must be less than MAXVALUE (%d)", s.Min, s.Max)
	case s.Cache <= 0:
		return invalidOption("CACHE (%d) must be greater than zero", s.Cache)
	}
	return checkWithin(s, "START", s.Start)
}

func checkWithin(s *catalog.SequenceOptions, option string, value int64) error {
	switch {
	case value < s.Min:
		return invalidOption("%s value (%d) cannot be less than MINVALUE (%d)", option, value, s.Min)
	case value > s.Max:
		return invalidOption("%s value (%d) cannot be greater than MAXVALUE (%d)", option, value, s.Max)
	}
	return nil
}

func invalidOption(format string, args ...any) error {
	return sql.Errorf(sql.InvalidParameterValue, format, args...)
}

// setSequenceOwner carries out OWNED BY.
func (c *command) setSequenceOwner(sequence *catalog.Relation, option ast.SequenceOption) error {
	s := sequence.Sequence
	if c.isIdentitySequence(sequence) {
		return c.linkedError(sequence, "cannot change ownership of identity sequence")
	}
	if option.No {
		s.OwnerRelation, s.OwnerColumn = 0, 0
		return nil
	}
	if option.Owner.Relation == "" {
		return sql.Errorf(sql.SyntaxError, "invalid OWNED BY option").WithHint("Specify OWNED BY table.column or OWNED BY NONE.")
	}
	found, err := c.find(ast.Name{Schema: option.Owner.Schema, Name: option.Owner.Relation})
	switch {
	case err != nil:
		return err
	case found.kind() != ast.TableObject && found.kind() != ast.StreamObject:
		return found.refuse(`sequence cannot be owned by relation "%s"`)
	case found.relation.Owner != sequence.Owner:
		return sql.Errorf(sql.ObjectNotInPrerequisiteState, "sequence must have same owner as table it is linked to")
	case found.relation.Schema != sequence.Schema:
		return sql.Errorf(sql.ObjectNotInPrerequisiteState, "sequence must be in same schema as table it is linked to")
	}
	at := found.relation.ColumnNamed(option.Owner.Name)
	if at < 0 {
		return noSuchColumn(found.relation, option.Owner.Name)
	}
	s.OwnerRelation, s.OwnerColumn = found.relation.ID, found.relation.Columns[at].ID
	return nil
}

func isOwned(relation *catalog.Relation) bool {
	return relation.Sequence != nil && relation.Sequence.OwnerRelation != 0
}

func (c *command) isIdentitySequence(relation *catalog.Relation) bool {
	if !isOwned(relation) {
		return false
	}
	owner := c.catalog.Relation(relation.Sequence.OwnerRelation)
	at := owner.Position(relation.Sequence.OwnerColumn)
	return at >= 0 && owner.Columns[at].Identity != catalog.NoIdentity && owner.Columns[at].Sequence == relation.ID
}

// linkedError refuses to part an owned sequence from its table.
func (c *command) linkedError(sequence *catalog.Relation, message string) error {
	return sql.Errorf(sql.FeatureNotSupported, "%s", message).
		WithDetail(`Sequence "%s" is linked to table "%s".`, sequence.Name, c.catalog.Relation(sequence.Sequence.OwnerRelation).Name)
}

// ownedSequences returns copies of the sequences that a relation's columns own.
func (c *command) ownedSequences(owner catalog.ID) (sequences []*catalog.Relation) {
	for relation := range c.catalog.Relations() {
		if isOwned(relation) && relation.Sequence.OwnerRelation == owner {
			sequences = append(sequences, relation.Clone())
		}
	}
	return sequences
}

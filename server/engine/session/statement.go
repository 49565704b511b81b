package session

import (
	"slices"
	"strings"
	"time"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A statement is a parsed command, with its plan if it needs one.
type statement struct {
	text string        // all that was parsed, which the tree's positions refer to
	tree ast.Statement // nil for an empty query
	// query is the part of tree that is planned, or nil.
	query  ast.Statement
	params []types.Type

	plan       *plan.Plan
	plannedFor planKey
	needs      *auth.Needs
	// call is the plan of a CALL.
	call *call
	// stored is set in a statement of a procedure, which runs with the privileges of owner unless that is 0.
	stored *catalog.Source
	owner  catalog.ID
	// described is set when clients may know the result's columns, which from
	// then on cannot change.
	described bool
	// replanned keeps it from being recalled: its parameters have the types of an earlier plan, which a new one may not infer.
	replanned bool

	// spare is a closed portal, kept for its executor and buffers.
	spare *portal

	fromSQL bool
}

// A prepared statement is one under a name. Several names may share it.
type prepared struct {
	*statement
	since int64
}

// A planKey is everything besides its text that a plan depends on.
type planKey struct {
	catalog    *catalog.Catalog
	searchPath string
	zone       *time.Location
	reader     plan.Reader
}

func (s *Session) planKey(definitions *catalog.Catalog) planKey {
	return planKey{definitions, s.settings.SearchPathText, s.settings.Zone, s.reader()}
}

// asyncpg prepares again when it sees this routine.
var errResultChanged = &sql.Error{
	Code: sql.FeatureNotSupported, Message: "cached plan must not change result type", Routine: "RevalidateCachedQuery",
}

func newStatement(text string, tree ast.Statement) *statement {
	st := &statement{text: text, tree: tree}
	switch tree := tree.(type) {
	case *ast.Select, *ast.Insert, *ast.Update, *ast.Delete, *ast.Subscribe:
		st.query = tree
	case *ast.Explain:
		if _, prepared := tree.Statement.(*ast.Execute); !prepared {
			st.query = tree
		}
	case *ast.DeclareCursor:
		st.query = tree.Query
	case *ast.CreateTableAs:
		st.query = tree.Query // for the types of its parameters
	case *ast.Copy:
		st.query = tree.Query
	}
	return st
}

// isPlanned reports whether the statement depends on definitions.
func (st *statement) isPlanned() bool {
	_, isCall := st.tree.(*ast.CallProcedure)
	return st.query != nil || isCall
}

// isQuery reports whether running the plan is all that the statement does.
func (st *statement) isQuery() bool { return st.query != nil && st.query == st.tree }

// checkText refuses what is not valid text in the database's encoding.
func checkText(texts ...string) error {
	for _, text := range texts {
		if err := types.CheckText(text); err != nil {
			return err
		}
	}
	return nil
}

// parse starts work on a query text.
func (s *Session) parse(r request) ([]ast.Statement, error) {
	text := r.text
	if known := s.lookUp(r); known.trees != nil {
		return known.trees, s.activate(text)
	}
	invalid := checkText(text)
	if invalid != nil {
		text = "" // Other sessions read it in pg_stat_activity.
	}
	if err := s.activate(text); err != nil {
		return nil, err
	}
	if invalid != nil {
		return nil, invalid
	}
	trees, err := parser.ParseWatched(text, parseWatcher{s})
	if err != nil {
		return nil, auth.RedactError(err, text)
	}
	return trees, nil
}

// Prepare parses and plans one command. A parameter whose OID is zero or missing
// takes its type from the context. The empty name replaces the unnamed statement.
func (s *Session) Prepare(name, text string, paramOIDs []uint32) error {
	if name == "" {
		s.unnamedStatement = nil
	}
	r := request{text, extendedQuery}
	trees, err := s.parse(r)
	if err != nil {
		return err
	}
	if len(trees) > 1 {
		return sql.Errorf(sql.SyntaxError, "cannot insert multiple commands into a prepared statement")
	}
	var tree ast.Statement
	if len(trees) == 1 {
		tree = trees[0]
	}
	if err := s.admit(tree); err != nil {
		return err
	}
	if st := s.recall(r, paramOIDs); st != nil {
		return s.store(name, st)
	}
	st := newStatement(text, tree)
	for _, oid := range paramOIDs {
		t, known := types.FromOID(oid)
		if !known && oid != 0 {
			return sql.Unsupported("a parameter of the type with OID %d", oid)
		}
		st.params = append(st.params, t)
	}
	s.remember(r, trees, paramOIDs, st)
	return s.store(name, st)
}

// store plans a statement and keeps it under a name.
func (s *Session) store(name string, st *statement) error {
	if err := checkText(name); err != nil {
		return err
	}
	if err := s.refresh(st); err != nil {
		return err
	}
	st.described = true
	switch {
	case name == "":
		s.unnamedStatement = st
	case s.statements[name].statement != nil:
		return sql.Errorf(sql.DuplicatePreparedStatement, `prepared statement "%s" already exists`, name)
	case len(s.statements) >= sql.MaxPreparedStatements:
		return sql.Errorf(sql.ProgramLimitExceeded, "a session can have %d prepared statements at most", sql.MaxPreparedStatements)
	default:
		if err := s.reservePrepared(st); err != nil {
			return err
		}
		s.statements[strings.Clone(name)] = prepared{st, s.statementTime}
	}
	return nil
}

// refresh plans a statement, unless its plan still holds.
func (s *Session) refresh(st *statement) error {
	if st.query != nil {
		return s.planFor(st, s.txn.engine.Catalog())
	}
	if tree, ok := st.tree.(*ast.CallProcedure); ok {
		return s.planCall(st, tree)
	}
	return nil
}

func (s *Session) planFor(st *statement, definitions *catalog.Catalog) error {
	s.names.Catalog = definitions
	key := s.planKey(definitions)
	if key == st.plannedFor {
		return nil
	}
	context, needs := s.planContext(definitions, st.params), new(auth.Needs)
	if context.Authorize = needs.Add; st.stored != nil {
		context.Scope = definitions.ProcedureScope(st.stored)
	}
	fresh, err := plan.Build(st.query, &context)
	if err != nil {
		return err
	}
	if st.described && st.isQuery() && !sameColumns(fresh.Columns, st.plan.Columns) {
		return errResultChanged
	}
	if fresh.Locks {
		needs.AddLock()
	}
	st.replanned = st.plan != nil
	st.plan, st.plannedFor, st.params, st.needs = fresh, key, fresh.Params, needs
	return nil
}

func sameColumns(a, b []plan.Column) bool {
	return slices.EqualFunc(a, b, func(a, b plan.Column) bool { return a.Name == b.Name && a.Type == b.Type })
}

func (s *Session) findStatement(name string) (*statement, error) {
	if name == "" {
		if s.unnamedStatement == nil {
			return nil, sql.Errorf(sql.InvalidSQLStatementName, "unnamed prepared statement does not exist")
		}
		return s.unnamedStatement, nil
	}
	if st := s.statements[name].statement; st != nil {
		return st, nil
	}
	return nil, sql.Errorf(sql.InvalidSQLStatementName, `prepared statement "%s" does not exist`, name)
}

// useStatement starts work on a prepared statement, with a plan that is up to date.
func (s *Session) useStatement(name string) (*statement, error) {
	st, err := s.findStatement(name)
	if err != nil {
		return nil, err
	}
	if err := s.activate(st.text); err != nil {
		return nil, err
	}
	if err := s.admit(st.tree); err != nil {
		return nil, err
	}
	return st, s.refresh(st)
}

// DescribeStatement returns a prepared statement's parameters, and its result or nil.
func (s *Session) DescribeStatement(name string) ([]types.Type, *Result, error) {
	st, err := s.useStatement(name)
	if err != nil {
		return nil, nil, err
	}
	columns, returnsRows, err := s.columnsOf(st)
	if !returnsRows {
		return st.params, nil, err
	}
	return st.params, &Result{Columns: columns}, nil
}

// columnsOf returns the columns of a statement's result, if it has one.
func (s *Session) columnsOf(st *statement) (columns []plan.Column, returnsRows bool, err error) {
	if st.isQuery() {
		return st.plan.Columns, st.plan.ReturnsRows, nil
	}
	switch tree := st.tree.(type) {
	case *ast.CallProcedure:
		columns, returnsRows = st.call.columns()
		return columns, returnsRows, nil
	case *ast.Show:
		columns, err = s.showColumns(tree.Name)
		return columns, err == nil, err
	case *ast.Fetch:
		if cursor := s.portals[tree.Cursor]; cursor != nil && !tree.Move {
			return cursor.result.Columns, cursor.returnsRows, nil
		}
	case *ast.Execute, *ast.Explain:
		target, _, err := s.executed(tree)
		if err != nil {
			return nil, false, err
		}
		return s.columnsOf(target)
	}
	return nil, false, nil
}

// CloseStatement forgets a prepared statement, if there is one of that name.
func (s *Session) CloseStatement(name string) {
	if name == "" {
		s.unnamedStatement = nil
	}
	s.dropPrepared(name)
}

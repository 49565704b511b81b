package session

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// runPrepare runs the SQL command PREPARE, whose names are those of the protocol's Parse.
func (s *Session) runPrepare(text string, tree *ast.Prepare) error {
	st := newStatement(text, tree.Statement)
	st.fromSQL = true
	for _, name := range tree.Types {
		t, err := plan.ResolveType(name)
		if err != nil {
			return err
		}
		st.params = append(st.params, t.Plain())
	}
	return s.store(tree.Name, st)
}

func (s *Session) deallocate(name string) (string, error) {
	if name == "" {
		s.dropAllPrepared()
		return "DEALLOCATE ALL", nil
	}
	_, err := s.findStatement(name)
	s.CloseStatement(name)
	return "DEALLOCATE", err
}

// executed returns the statement that EXECUTE or EXPLAIN EXECUTE stands for,
// with a plan that is up to date.
func (s *Session) executed(tree ast.Statement) (*statement, *ast.Execute, error) {
	explain, explained := tree.(*ast.Explain)
	if explained {
		tree = explain.Statement
	}
	execute := tree.(*ast.Execute)
	st, err := s.findStatement(execute.Name)
	if err != nil {
		return nil, nil, err
	}
	if !st.isQuery() {
		return nil, nil, sql.Unsupported("EXECUTE of a prepared statement that is not a query")
	}
	if explained {
		params := st.params
		st = newStatement(st.text, &ast.Explain{Options: explain.Options, Statement: st.tree})
		st.params = params
	}
	return st, execute, unplaced(s.refresh(st))
}

// unplaced drops a position that refers to another text than the client's.
func unplaced(err error) error {
	if err == nil {
		return nil
	}
	failure := *sql.AsError(err)
	failure.Position = 0
	return &failure
}

// runExecute starts a prepared statement, whose rows become those of p.
func (s *Session) runExecute(p *portal) (Tag, error) {
	st, execute, err := s.executed(p.statement.tree)
	if err != nil {
		return Tag{}, err
	}
	if len(execute.Args) != len(st.params) {
		return Tag{}, sql.Errorf(sql.SyntaxError, `wrong number of parameters for prepared statement "%s"`, execute.Name).
			WithDetail("Expected %d parameters but got %d.", len(st.params), len(execute.Args))
	}
	if p.inner, err = s.newPortal(st); err != nil {
		return Tag{}, err
	}
	if p.inner.returnsRows != p.returnsRows || !sameColumns(p.inner.result.Columns, p.result.Columns) {
		return Tag{}, errResultChanged // The name has been prepared anew since p was bound.
	}
	for i, arg := range execute.Args {
		if err := s.evaluateArgument(p, i, arg, p.inner.env.Params[i]); err != nil {
			return Tag{}, sql.Locate(err, ast.Start(arg))
		}
	}
	p.inner.running = true
	if err := s.start(p.inner); err != nil {
		return Tag{}, unplaced(err)
	}
	p.inner.running = false
	return p.inner.tag, nil
}

func (s *Session) evaluateArgument(p *portal, i int, arg ast.Expr, param *types.Vector) error {
	context := s.planContext(s.txn.engine.Catalog(), p.statement.params)
	bound, err := plan.BindExpr(arg, nil, "EXECUTE parameter", &context)
	if err != nil {
		return err
	}
	if !bound.Type().Is(types.Unknown) && !expr.CanCoerce(bound.Type(), param.Type, expr.Assignment) {
		return sql.Errorf(sql.DatatypeMismatch, "parameter $%d of type %s cannot be coerced to the expected type %s", i+1, bound.Type(), param.Type).
			WithHint("You will need to rewrite or cast the expression.")
	}
	typer := expr.Typer{Format: context.Format, Params: context.Params}
	assigned, err := typer.Coerce(bound, param.Type, expr.Assignment)
	if err != nil {
		return err
	}
	value, err := expr.Compile(assigned, &p.env).Eval(expr.OneRow)
	if err == nil {
		param.Fill(value, 0, 1)
	}
	return err
}

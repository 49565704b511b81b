package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/procedure"
	"github.com/weirdb/weir/sql/types"
)

// A routine is a procedure whose statements are planned. All of a session's calls share it.
type routine struct {
	*catalog.Procedure
	steps  []*statement
	params []types.Type
	// result is the last step that returns rows, or nil.
	result *statement
	// locks is what the steps take between them to change tables and views.
	locks engine.Access
	// allowedIn are the definitions in which the session's role was last found to have EXECUTE.
	allowedIn *catalog.Catalog
}

// routines are those that a session has called lately, by the name in the call.
type routines struct {
	plannedFor planKey
	byName     map[[3]string]*routine
}

// keptRoutines bounds routines.byName.
const keptRoutines = 256

// A call is the plan of a CALL.
type call struct {
	*routine
	args []expr.Expr
	// evaluators compute values from the parameters of the portal that they were compiled for.
	compiledFor *portal
	evaluators  []expr.Evaluator
	values      []*types.Vector
}

func (r *routine) columns() (columns []plan.Column, returnsRows bool) {
	if r.result == nil {
		return nil, false
	}
	return r.result.plan.Columns, true
}

func (r *routine) yields(columns []plan.Column, returnsRows bool) bool {
	own, returns := r.columns()
	return returns == returnsRows && sameColumns(own, columns)
}

// planCall is planFor for a CALL.
func (s *Session) planCall(st *statement, tree *ast.CallProcedure) error {
	definitions := s.txn.engine.Catalog()
	s.names.Catalog = definitions
	key := s.planKey(definitions)
	if key == st.plannedFor {
		return nil
	}
	r, err := s.routine(tree.Name, key)
	switch {
	case err != nil:
		return sql.Locate(err, tree.NamePos.Position())
	case len(tree.Args) != len(r.params):
		return sql.Errorf(sql.UndefinedFunction, "procedure %s takes %d arguments, not %d", r.Name, len(r.params), len(tree.Args)).
			WithDetail("It is %s(%s).", r.Name, typeList(r.params)).At(tree.NamePos.Position())
	case st.described && !r.yields(st.call.columns()):
		return errResultChanged
	}
	context := s.planContext(definitions, st.params)
	args, params, err := plan.BindArguments(tree, r.params, &context)
	if err == nil {
		st.replanned = st.call != nil
		st.call, st.plannedFor, st.params = &call{routine: r, args: args}, key, params
	}
	return err
}

func typeList(list []types.Type) string {
	names := make([]string, len(list))
	for i, t := range list {
		names[i] = t.String()
	}
	return strings.Join(names, ", ")
}

// routine returns the procedure that a call names, planned for key.
func (s *Session) routine(name []string, key planKey) (*routine, error) {
	var parts [3]string
	copy(parts[:], name)
	if s.routines.plannedFor != key || len(s.routines.byName) == keptRoutines {
		s.routines = routines{key, map[[3]string]*routine{}}
	}
	if known := s.routines.byName[parts]; known != nil {
		return known, nil
	}
	found, err := procedure.Find(s.scope(key.catalog), name)
	if err != nil {
		return nil, err
	}
	r := &routine{Procedure: found}
	for i, source := range found.Body {
		if err := s.addStep(r, source, key.catalog); err != nil {
			return nil, r.failure(i, err)
		}
	}
	s.routines.byName[parts] = r
	return r, nil
}

func (s *Session) addStep(r *routine, source *catalog.Source, definitions *catalog.Catalog) error {
	tree, err := procedure.Parse(source)
	if err != nil {
		return err
	}
	step := newStatement(source.SQL, tree)
	step.stored, step.owner = source, r.Owner
	if err := s.planFor(step, definitions); err != nil {
		return err
	}
	if step.described = true; step.plan.ReturnsRows {
		r.result = step
	}
	r.steps, r.params = append(r.steps, step), append(r.params, step.params...)
	r.locks.Writes, r.locks.Edits = r.locks.Writes || step.plan.Writes, slices.Concat(r.locks.Edits, step.plan.Edits)
	return nil
}

// failure says in which step an error arose. Its position is in a text that the client did not send.
func (r *routine) failure(step int, err error) error {
	failure := *sql.AsError(err)
	failure.Position = 0
	failure.Where = strings.TrimPrefix(fmt.Sprintf("%s\nprocedure %s, statement %d", failure.Where, r.Name, step+1), "\n")
	return &failure
}

// runCall runs a procedure to its end, and leaves its result in the portal.
func (s *Session) runCall(p *portal) error {
	if err := s.refresh(p.statement); err != nil {
		return err
	}
	c := p.statement.call
	if !c.yields(p.result.Columns, p.returnsRows) {
		return errResultChanged
	}
	if err := s.admitCall(c.routine); err != nil {
		return err
	}
	values, err := p.evaluateArguments(c)
	if err != nil {
		return err
	}
	return s.runSteps(p, c.routine, values, c.result)
}

// runSteps runs a procedure's statements. The rows of the step kept, which may be nil, become those of the portal.
func (s *Session) runSteps(p *portal, r *routine, values []*types.Vector, kept *statement) error {
	s.sequences.lender = r.Owner
	defer func() { s.sequences.lender = 0 }()
	for i, step := range r.steps {
		if err := s.runStep(p, step, values[:len(step.params)], step == kept); err != nil {
			return r.failure(i, err)
		}
		values = values[len(step.params):]
	}
	return nil
}

// admitCall checks privileges. It then takes the locks of all steps at once, so
// that no other writer comes between a step that reads and one that changes what it read.
func (s *Session) admitCall(r *routine) error {
	rights := s.rights()
	if r.ID != 0 && r.allowedIn != rights {
		if err := procedure.Admit(r.Procedure, rights, s.settings.User); err != nil {
			return err
		}
		r.allowedIn = rights
	}
	if len(r.steps) == 1 || !r.locks.Writes && len(r.locks.Edits) == 0 {
		return nil
	}
	for i, step := range r.steps {
		if err := step.needs.Check(rights, r.Owner); err != nil {
			return r.failure(i, err)
		}
	}
	if err := s.checkWritable("CALL"); err != nil {
		return err
	}
	access, err := s.access(r.locks, "CALL")
	if err == nil {
		access.Close()
	}
	return err
}

func (p *portal) evaluateArguments(c *call) ([]*types.Vector, error) {
	if c.compiledFor != p {
		c.compiledFor, c.evaluators, c.values = p, expr.CompileAll(c.args, &p.env), make([]*types.Vector, len(c.args))
	}
	return c.values, expr.EvalAll(c.evaluators, expr.OneRow, c.values)
}

// runStep runs one statement of a procedure. With keep, its rows become those of outer.
func (s *Session) runStep(outer *portal, step *statement, values []*types.Vector, keep bool) error {
	p, err := s.newPortal(step)
	if err != nil {
		return err
	}
	defer p.close()
	for i, value := range values {
		p.env.Params[i].Fill(value, 0, 1)
	}
	p.running = true
	if err := s.start(p); err != nil {
		return err
	}
	var sink RowSink
	if keep {
		kept := newCollector(outer)
		sink, outer.rows.batch = kept, kept.batch
	}
	if _, err := s.forward(p, allRows, sink, nil); err != nil {
		return err
	}
	p.running = false
	return nil
}

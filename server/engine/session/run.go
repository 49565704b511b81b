package session

import (
	"cmp"
	"math"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/parser/ast"
)

// allRows is the limit that is none.
const allRows = math.MaxInt64

// Query runs the statements of a simple query. Outside a block they are one transaction.
func (s *Session) Query(text string) error {
	s.unnamedStatement = nil
	s.ClosePortal("")
	tag, err := s.runText(text)
	if err != nil {
		return err
	}
	// The last tag follows the commit, since clients take it for success.
	if err := s.Sync(); err != nil {
		return err
	}
	s.client.Complete(tag)
	return nil
}

// runText runs the statements of a simple query, and returns the tag of the last.
func (s *Session) runText(text string) (tag Tag, err error) {
	if p := s.lookupPortal(text); p != nil {
		tag, err = s.runUnnamed(p)
		return tag, unplaced(err)
	}
	r := request{text, simpleQuery}
	trees, err := s.parse(r)
	if err != nil {
		return Tag{}, err
	}
	for i, tree := range trees {
		if i > 0 {
			s.client.Complete(tag)
		}
		if s.txn.state == idle {
			s.begin()
		}
		s.txn.several = s.txn.several || len(trees) > 1
		if tag, err = s.runSimple(r, trees, tree); err != nil {
			return Tag{}, err
		}
	}
	return tag, nil
}

// runSimple runs tree, which is one of the trees of a simple query.
func (s *Session) runSimple(r request, trees []ast.Statement, tree ast.Statement) (Tag, error) {
	if err := s.admit(tree); err != nil {
		return Tag{}, err
	}
	st := s.recall(r, nil)
	if st == nil {
		st = newStatement(r.text, tree)
		s.remember(r, trees, nil, st)
	}
	if err := s.refresh(st); err != nil {
		return Tag{}, err
	}
	if len(st.params) > 0 {
		return Tag{}, undefinedParameter(tree)
	}
	p, err := s.newPortal(st)
	if err != nil {
		return Tag{}, err
	}
	if fetch, ok := tree.(*ast.Fetch); ok && p.returnsRows && s.portals[fetch.Cursor].binary {
		p.result.binary = formats{true}
	}
	return s.runUnnamed(p)
}

func (s *Session) runUnnamed(p *portal) (Tag, error) {
	s.keepPortal("", p)
	tag, _, err := s.run(p, allRows, true)
	s.ClosePortal("")
	return tag, err
}

func undefinedParameter(tree ast.Statement) error {
	first := &ast.Param{Number: 1}
	ast.Walk(tree, func(node ast.Node) bool {
		if param, ok := node.(*ast.Param); ok && first.Pos == 0 {
			first = param
		}
		return true
	})
	return sql.Errorf(sql.UndefinedParameter, "there is no parameter $%d", first.Number).At(first.Position())
}

// Execute runs a portal, and reports whether it stopped at the limit on rows,
// which is none unless it is positive.
func (s *Session) Execute(name string, limit int64) (suspended bool, err error) {
	p, err := s.findPortal(name)
	if err != nil {
		return false, err
	}
	// The usual Execute follows its Bind, which has done this.
	if p.started || name != "" || s.text != p.statement.text {
		if err := s.activate(p.statement.text); err != nil {
			return false, err
		}
	}
	if limit <= 0 {
		limit = allRows
	}
	tag, suspended, err := s.run(p, limit, false)
	if err != nil || suspended {
		return suspended, err
	}
	s.txn.several = s.txn.state != idle
	s.client.Complete(tag)
	return false, nil
}

// run starts a portal or goes on with it, and sends up to limit rows.
func (s *Session) run(p *portal, limit int64, describe bool) (tag Tag, suspended bool, err error) {
	if p.started && !p.returnsRows {
		return Tag{}, false, p.cannotRun()
	}
	if err := p.enter(); err != nil {
		return Tag{}, false, err
	}
	s.startStatementTimeout()
	if !p.started {
		p.started = true
		if err := s.start(p); err != nil {
			return Tag{}, false, err
		}
	}
	tag = p.tag
	if p.returnsRows {
		if describe {
			s.client.Describe(&p.result)
		}
		if limit == allRows {
			tag.Rows, err = s.stream(p, s.client, &p.result)
		} else {
			tag.Rows, err = s.forward(p, limit, s.client, &p.result)
		}
		if err != nil {
			return Tag{}, false, err
		}
		suspended = tag.Rows == limit || p.subscribes()
	}
	s.stopStatementTimeout()
	p.running = false
	return tag, suspended, nil
}

func (p *portal) enter() error {
	if p.running {
		return p.cannotRun()
	}
	p.running = true
	return nil
}

func (p *portal) cannotRun() error {
	return sql.Errorf(sql.ObjectNotInPrerequisiteState, `portal "%s" cannot be run`, p.name)
}

// start does all of a statement's work but the sending of its rows, and sets its tag.
func (s *Session) start(p *portal) (err error) {
	st := p.statement
	if !st.isQuery() {
		p.tag, err = s.runUtility(p)
		return err
	}
	if tree, ok := st.tree.(*ast.Subscribe); ok {
		return s.subscribe(p, tree)
	}
	if err := s.open(p); err != nil {
		return err
	}
	switch st.tree.(type) {
	case *ast.Explain:
		p.tag = Tag{Command: "EXPLAIN"}
	case *ast.Insert:
		p.tag = Tag{Command: "INSERT 0", Counted: true} // The zero was once an OID.
	default:
		p.tag = Tag{Command: commandOf(st.tree), Counted: true}
	}
	if p.returnsRows {
		// A simple query may have been planned again since its portal was made.
		p.result.Columns = st.plan.Columns
		return nil
	}
	p.tag.Rows = p.executor.RowsAffected()
	p.release()
	return nil
}

// commandOf names what the plan of a statement does.
func commandOf(tree ast.Statement) string {
	switch tree := tree.(type) {
	case *ast.Insert:
		return "INSERT"
	case *ast.Update:
		return "UPDATE"
	case *ast.Delete:
		return "DELETE"
	case *ast.Explain:
		return commandOf(tree.Statement)
	default:
		return "SELECT"
	}
}

// open starts a portal's plan. A plan that writes does all its work here.
func (s *Session) open(p *portal) error {
	st := p.statement
	access, err := s.acquire(func(definitions *catalog.Catalog) (engine.Access, string, error) {
		if err := s.planFor(st, definitions); err != nil {
			return engine.Access{}, "", err
		}
		if err := st.needs.Check(s.rights(), cmp.Or(st.owner, s.settings.User)); err != nil {
			return engine.Access{}, "", err
		}
		if err := s.checkRowSecurity(st); err != nil {
			return engine.Access{}, "", err
		}
		command := commandOf(st.query)
		if st.plan.Locks {
			command = "SELECT FOR UPDATE"
		}
		return engine.Access{Streams: st.plan.Streams, Edits: st.plan.Edits, Views: st.plan.Views, Writes: st.plan.Writes, Reads: st.plan.Reads, Locks: st.plan.Locks}, command, nil
	})
	if err != nil {
		return err
	}
	if p.compiled != st.plan {
		p.executor, p.compiled = exec.New(st.plan, &p.env), st.plan
	}
	p.access = access
	s.refreshEnv(&p.env)
	return p.executor.Open(&s.ctx, access)
}

// checkRowSecurity fails, with row_security off, a statement that policies would hide rows from.
func (s *Session) checkRowSecurity(st *statement) error {
	if s.settings.RowSecurity || st.plan == nil || st.plan.Restricted == nil {
		return nil
	}
	return errRowSecurity(st.plan.Restricted)
}

func errRowSecurity(relation *catalog.Relation) error {
	return sql.Errorf(sql.InsufficientPrivilege, `query would be affected by row-level security policy for %s "%s"`, relation.Kind, relation.Name)
}

// acquire takes the locks and the snapshot that bind says a command needs.
// Definitions may change during the wait, and then it binds again.
func (s *Session) acquire(bind func(*catalog.Catalog) (needs engine.Access, command string, err error)) (*engine.Statement, error) {
	for definitions := s.txn.engine.Catalog(); ; {
		needs, command, err := bind(definitions)
		if err != nil {
			return nil, err
		}
		access, err := s.access(needs, command)
		if err != nil || access.Catalog() == definitions {
			return access, err
		}
		definitions = access.Catalog()
		access.Close()
	}
}

// access starts a statement in the engine. The command names it if it is refused.
func (s *Session) access(needs engine.Access, command string) (*engine.Statement, error) {
	if needs.Writes || len(needs.Streams) > 0 {
		if err := s.checkWritable(command); err != nil {
			return nil, err
		}
	}
	if err := s.canceled(); err != nil {
		return nil, err
	}
	if s.registry.db.InCluster() && (needs.Reads || needs.Writes || len(needs.Streams) > 0) {
		if err := s.catchUp(); err != nil {
			return nil, err
		}
	}
	s.txn.queried, needs.Session = true, inspector{s}
	return s.txn.engine.Start(&s.ctx, needs)
}

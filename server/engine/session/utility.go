package session

import (
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/server/engine/ddl"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/parser/ast"
)

// runUtility runs a statement that is more than a plan. If it returns rows, it
// leaves them in the portal.
func (s *Session) runUtility(p *portal) (Tag, error) {
	switch tree := p.statement.tree.(type) {
	case nil:
		return Tag{}, nil
	case *ast.Copy:
		rows, err := s.copy(p, tree)
		return Tag{Command: "COPY", Counted: true, Rows: rows}, err
	case *ast.CallProcedure:
		return Tag{Command: "CALL"}, s.runCall(p)
	case *ast.Fetch:
		return s.fetch(p, tree)
	case *ast.Execute, *ast.Explain:
		return s.runExecute(p)
	default:
		command, err := s.runCommand(p)
		return Tag{Command: command}, err
	}
}

// runCommand runs a statement whose tag has no count, and returns that tag.
func (s *Session) runCommand(p *portal) (string, error) {
	switch tree := p.statement.tree.(type) {
	case *ast.Begin:
		return s.runBegin(tree)
	case *ast.Commit:
		return s.runEnd("COMMIT", tree.Chain)
	case *ast.Rollback:
		return s.runEnd("ROLLBACK", tree.Chain)
	case *ast.Savepoint:
		return "SAVEPOINT", s.runSavepoint(tree.Name)
	case *ast.Release:
		return "RELEASE", s.runRelease(tree.Name)
	case *ast.RollbackTo:
		return "ROLLBACK", s.runRollbackTo(tree.Name)

	case *ast.Set:
		return "SET", s.runSet(tree)
	case *ast.SetTransaction:
		return "SET", s.runSetTransaction(tree)
	case *ast.Reset:
		if tree.Name != "all" {
			return "RESET", s.reset(tree.Name, false)
		}
		s.resetAll()
		return "RESET", nil
	case *ast.Show:
		p.rows.batch = newCollector(p).batch
		s.show(tree.Name, p.rows.batch)
		return "SHOW", nil
	case *ast.Backup:
		return "BACKUP", s.backup()
	case *ast.Discard:
		return "DISCARD " + tree.What, s.discard(tree.What)

	case *ast.Prepare:
		return "PREPARE", s.runPrepare(p.statement.text, tree)
	case *ast.Deallocate:
		return s.deallocate(tree.Name)
	case *ast.DeclareCursor:
		return "DECLARE CURSOR", s.declare(p, tree)
	case *ast.CloseCursor:
		return s.closeCursor(tree.Name)

	case *ast.Listen:
		return "LISTEN", s.listen(tree.Channel)
	case *ast.Unlisten:
		s.txn.pending.listens = append(s.txn.pending.listens, listenChange{channel: tree.Channel})
		return "UNLISTEN", nil
	case *ast.Notify:
		return "NOTIFY", s.notify(tree.Channel, tree.Payload)

	default:
		return s.define(p)
	}
}

// define changes definitions.
func (s *Session) define(p *portal) (string, error) {
	tree := p.statement.tree
	if refresh, ok := tree.(*ast.Refresh); ok && refresh.Target.Name != "" {
		return ddl.Tag(tree), s.rebuild(p, refresh)
	}
	if err := s.checkRowSecurity(p.statement); err != nil {
		return "", err
	}
	access, err := s.access(engine.Access{Writes: true, Reads: true}, ddl.Tag(tree))
	if err != nil {
		return "", err
	}
	defer access.Close()
	return ddl.Execute(&s.ctx, tree, access, s.definer(p, access))
}

// definer returns the session as package ddl sees it.
func (s *Session) definer(p *portal, access *engine.Statement) *ddl.Session {
	return &ddl.Session{
		Plan: s.planContext(access.Catalog(), p.statement.params), SearchPath: s.searchPath(), Env: &p.env,
		User: s.settings.User, SessionUser: s.settings.SessionUser, Notice: s.notice,
	}
}

// discard runs DISCARD. TEMP has nothing to do, as there are no temporary tables.
func (s *Session) discard(what string) error {
	switch what {
	case "PLANS":
		s.recent = nil
		for _, st := range s.statements {
			st.plannedFor = planKey{}
		}
	case "SEQUENCES":
		s.sequences.forget()
	case "ALL":
		if s.txn.outlastsStatement() {
			return sql.Errorf(sql.ActiveSQLTransaction, "DISCARD ALL cannot run inside a transaction block")
		}
		s.closeCursors()
		s.dropAllPrepared()
		s.sequences.forget()
		s.txn.pending.listens = append(s.txn.pending.listens, listenChange{})
		s.txn.lasting = s.initial
		return s.commit()
	}
	return nil
}

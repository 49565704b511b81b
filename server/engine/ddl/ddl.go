package ddl

import (
	"context"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A Txn is the transaction, as one statement that holds the writer lock sees it.
type Txn interface {
	exec.Store
	Catalog() *catalog.Catalog
	// SetCatalog is called before rows are written under new definitions.
	SetCatalog(*catalog.Catalog)
	// LockStream waits for a stream's open writers, and holds back new ones
	// until the transaction ends.
	LockStream(ctx context.Context, stream catalog.ID) error
	// BuildIndex fills a new index from the rows of its table.
	BuildIndex(ctx context.Context, table *catalog.Relation, index *catalog.Index) error
	// BuildView fills a view, whose storage is new, from the present rows of its tables and views.
	BuildView(view *catalog.Relation) error
	// AdoptView fills a view of streams from an earlier definition in an earlier
	// catalog. origins gives, for each aggregate, the one whose state it takes, or -1.
	AdoptView(view, earlier *catalog.Relation, then *catalog.Catalog, origins []int) error
	// RemoveExpired removes the expired rows of a table, if it has a TTL. Later scans do not see them.
	RemoveExpired(ctx context.Context, table catalog.ID) error
	// SetEdited records whether a view of streams has groups that its rows alone would not give.
	SetEdited(view catalog.ID, edited bool) error
	// TargetWarning says why a target cannot take rows now, or is empty. Only with confide does it quote a failure.
	TargetWarning(target string, confide bool) string
	// DiscardBacklog drops the rows that wait for a stream's targets.
	DiscardBacklog(stream *catalog.Relation) error
}

// A Session is who runs a statement, and with which settings.
type Session struct {
	// Plan is the context of an ordinary query. Its Scope is not used.
	Plan plan.Context
	// SearchPath has "$user" already replaced.
	SearchPath        []string
	Env               *expr.Env
	User, SessionUser catalog.ID
	// Notice sends the client a "NOTICE" or a "WARNING".
	Notice func(severity string, notice *sql.Error)
}

// Handles reports whether statement is one for Execute.
func Handles(statement ast.Statement) bool { return Tag(statement) != "" }

// Tag names the command, such as "CREATE TABLE". It is empty for a statement
// that Execute does not handle.
func Tag(statement ast.Statement) string {
	switch s := statement.(type) {
	case *ast.CreateTable:
		return "CREATE TABLE"
	case *ast.CreateTableAs:
		return "CREATE TABLE AS"
	case *ast.CreateStream:
		return "CREATE STREAM"
	case *ast.CreateDerivedStream:
		if s.Alert {
			return "CREATE ALERT"
		}
		return "CREATE STREAM"
	case *ast.CreateView:
		if s.Materialized {
			return "CREATE MATERIALIZED VIEW"
		}
		return "CREATE VIEW"
	case *ast.CreateIndex:
		return "CREATE INDEX"
	case *ast.CreateSequence:
		return "CREATE SEQUENCE"
	case *ast.CreateSchema:
		return "CREATE SCHEMA"
	case *ast.CreateProcedure:
		return "CREATE PROCEDURE"
	case *ast.AlterProcedure:
		return "ALTER PROCEDURE"
	case *ast.Alter:
		return "ALTER " + s.Kind.String()
	case *ast.Drop:
		return "DROP " + s.Kind.String()
	case *ast.Truncate:
		return "TRUNCATE TABLE"
	case *ast.Comment:
		return "COMMENT"
	case *ast.Refresh:
		return "REFRESH MATERIALIZED VIEW"
	}
	return accessTag(statement)
}

// Execute runs a statement and returns its command tag. After an error, the
// caller rolls the statement back.
func Execute(ctx context.Context, statement ast.Statement, txn Txn, session *Session) (tag string, err error) {
	c := &command{ctx: ctx, txn: txn, session: session, catalog: txn.Catalog(), tag: Tag(statement)}
	if c.user() == nil {
		return "", sql.Errorf(sql.InsufficientPrivilege, "permission denied: the current role has been dropped")
	}
	before := c.catalog
	if err := c.run(statement); err != nil {
		return "", err
	}
	if err := c.rebuildViews(before); err != nil {
		return "", err
	}
	if err := c.checkProcedures(before); err != nil {
		return "", err
	}
	if err := c.noteHistory(before); err != nil {
		return "", err
	}
	c.publish()
	return c.tag, nil
}

// A command is one statement in progress.
type command struct {
	ctx     context.Context
	txn     Txn
	session *Session
	catalog *catalog.Catalog
	tag     string
}

func (c *command) run(statement ast.Statement) error {
	switch s := statement.(type) {
	case *ast.CreateTable:
		return c.createTable(s)
	case *ast.CreateTableAs:
		return c.createTableAs(s)
	case *ast.CreateStream:
		return c.createStream(s)
	case *ast.CreateDerivedStream:
		return c.createDerived(s)
	case *ast.CreateView:
		return c.createView(s)
	case *ast.CreateIndex:
		return c.createIndex(s)
	case *ast.CreateSequence:
		return c.createSequence(s)
	case *ast.CreateSchema:
		return c.createSchema(s)
	case *ast.CreateProcedure:
		return c.createProcedure(s)
	case *ast.AlterProcedure:
		return c.alterProcedure(s)
	case *ast.Alter:
		return c.alter(s)
	case *ast.Drop:
		return c.drop(s)
	case *ast.Truncate:
		return c.truncate(s)
	case *ast.Comment:
		return c.comment(s)
	case *ast.Refresh:
		return c.refresh(s)
	}
	return c.runAccess(statement)
}

// publish hands the edits so far to the transaction.
func (c *command) publish() {
	if c.catalog != c.txn.Catalog() {
		c.txn.SetCatalog(c.catalog)
	}
}

func (c *command) put(object catalog.Object) { c.catalog = c.catalog.Put(object) }

func (c *command) newID() (id catalog.ID) {
	id, c.catalog = c.catalog.NewID()
	return id
}

// newRelation returns a relation with no columns, which is not in the catalog yet.
func (c *command) newRelation(kind catalog.Kind, schema catalog.ID, name string) *catalog.Relation {
	relation := &catalog.Relation{ID: c.newID(), Kind: kind, Schema: schema, Name: name, Owner: c.session.User}
	relation.History.Whole = true
	relation.Created, c.catalog = c.catalog.NewCreated(types.ToTime(c.session.Env.Format.Now))
	if kind != catalog.Stream && kind != catalog.View {
		relation.Storage = relation.ID
	}
	return relation
}

// lockWriters makes sure that no transaction is half in a stream or a stream's view,
// and that no expired row is still in a table.
func (c *command) lockWriters(relation *catalog.Relation) error {
	switch relation.Kind {
	case catalog.Table:
		return c.removeExpired(relation)
	case catalog.Stream:
		return c.txn.LockStream(c.ctx, relation.ID)
	case catalog.MaterializedView:
		for _, stream := range relation.Streams {
			if err := c.txn.LockStream(c.ctx, stream); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *command) notice(notice *sql.Error) { c.session.Notice("NOTICE", notice) }

// skipIf returns err, unless IF EXISTS or IF NOT EXISTS turns it into a notice.
func (c *command) skipIf(skip bool, err *sql.Error) error {
	if !skip {
		return err
	}
	// PostgreSQL's notice keeps the code only where the object already exists.
	code := sql.SuccessfulCompletion
	if err.Code == sql.DuplicateTable || err.Code == sql.DuplicateColumn || err.Code == sql.DuplicateSchema {
		code = err.Code
	}
	c.notice(sql.Errorf(code, "%s, skipping", err.Message))
	return nil
}

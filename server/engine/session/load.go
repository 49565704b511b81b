package session

import (
	"errors"
	"strconv"
	"strings"

	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/pgcatalog"
	"github.com/weirdb/weir/sql/types"
)

// A Load is a transaction whose rows come as batches, from within the server.
// It inserts them as COPY does, or calls a procedure with each. End it with Close.
type Load struct {
	// Columns are those of the batches that it takes.
	Columns []types.Column
	// Shared reports whether it leaves other writers free to go on.
	Shared bool

	session *Session
	portal  *portal
	add     func(rows *types.Batch, defaults [][]bool) error
}

// LoadInto starts a load of some columns of a stream or table, or with none of all. The text is for pg_stat_activity.
func (s *Session) LoadInto(text string, name, columns []string) (*Load, error) {
	tree := &ast.Copy{From: true}
	if tree.Relation.Name = name[len(name)-1]; len(name) > 1 {
		tree.Relation.Schema = name[0]
	}
	for _, column := range columns {
		tree.Columns = append(tree.Columns, ast.Ident{Name: column})
	}
	return s.startLoad(text, func(l *Load) error {
		target, access, err := s.acquireTarget(tree)
		if err != nil {
			return err
		}
		// The transaction keeps the locks, so the target stays as it is bound.
		access.Close()
		builder, needs := exec.NewRowBuilder(target, &l.portal.env), engine.Access{Writes: true}
		if l.Columns, l.Shared = target.Inputs, target.Relation.Kind == catalog.Stream; l.Shared {
			needs = engine.Access{Streams: []catalog.ID{target.Relation.ID}}
		}
		l.add = func(input *types.Batch, defaults [][]bool) error {
			access, err := s.access(needs, "COPY FROM")
			if err != nil {
				return err
			}
			defer access.Close()
			rows, _, err := builder.Build(input, withDefaults(target.Relation, target.Sources, defaults))
			if err == nil {
				_, err = builder.Insert(access, rows)
			}
			return err
		}
		return nil
	})
}

// withDefaults keeps the requests for a default of the columns that have one. It is nil if none is left.
func withDefaults(relation *catalog.Relation, sources []int, asked [][]bool) (kept [][]bool) {
	for position, source := range sources {
		column := &relation.Columns[position]
		if asked == nil || source < 0 || len(asked[source]) == 0 || column.Default == nil && column.Sequence == 0 {
			continue
		}
		if kept == nil {
			kept = make([][]bool, len(asked))
		}
		kept[source] = asked[source]
	}
	return kept
}

// LoadCalls starts a load whose rows are the arguments of a procedure.
func (s *Session) LoadCalls(text string, name []string) (*Load, error) {
	return s.startLoad(text, func(l *Load) error {
		s.names.Catalog = s.txn.engine.Catalog()
		r, err := s.routine(name, s.planKey(s.names.Catalog))
		if err != nil {
			return err
		}
		for i, t := range r.params {
			l.Columns = append(l.Columns, types.Column{Name: "$" + strconv.Itoa(i+1), Type: t})
		}
		arguments := types.NewBatch(r.params...)
		l.add = func(rows *types.Batch, _ [][]bool) (err error) {
			for i := 0; i < rows.Len && err == nil; i++ {
				arguments.Reset()
				arguments.AppendRange(rows, i, i+1)
				for _, value := range arguments.Columns {
					// A statement may keep its parameters for longer than the batch lasts.
					if len(value.Strings) > 0 {
						value.Strings[0] = strings.Clone(value.Strings[0])
					}
				}
				if err = s.admitCall(r); err == nil {
					err = s.runSteps(l.portal, r, arguments.Columns, nil)
				}
			}
			return err
		}
		return s.admitCall(r)
	})
}

func (s *Session) startLoad(text string, bind func(*Load) error) (l *Load, err error) {
	l = &Load{session: s}
	if err = s.activate(text); err == nil {
		l.portal, err = s.newPortal(newStatement(text, nil))
	}
	if err == nil {
		s.txn.state = inBlock
		err = bind(l)
	}
	if err != nil {
		defer l.Close()
		return nil, s.Fail(err)
	}
	return l, nil
}

// Format says how the session reads values.
func (l *Load) Format() *types.Format { return &l.portal.env.Format }

// Add takes some rows. defaults is nil, or marks in each column the NULLs that a default
// replaces. After an error the load can only be closed.
func (l *Load) Add(rows *types.Batch, defaults [][]bool) error {
	if err := l.add(rows, defaults); err != nil {
		return l.session.Fail(err)
	}
	return nil
}

// Try is Add, but an error undoes only these rows.
func (l *Load) Try(rows *types.Batch, defaults [][]bool) error {
	const name = "load"
	s := l.session
	if err := s.runSavepoint(name); err != nil {
		return err
	}
	failure := l.Add(rows, defaults)
	s.txn.state = inBlock // Fail has gone back to the savepoint.
	if err := s.runRelease(name); err != nil {
		return err
	}
	return failure
}

// Move is engine.Txn.Move.
func (l *Load) Move(name string, from, to int64) { l.session.txn.engine.Move(name, from, to) }

// Commit returns once the load is durable.
func (l *Load) Commit() error {
	err := l.session.commit()
	if err == nil || errors.Is(err, engine.ErrMoved) {
		return err
	}
	return l.session.Fail(err)
}

// Close undoes what is not committed.
func (l *Load) Close() {
	if l.portal != nil {
		l.portal.close()
	}
	l.session.rollback()
	l.session.Ready()
}

// Imports implements pgcatalog.ImportWatcher.
func (s inspector) Imports() []pgcatalog.Import {
	if s.registry.Imports == nil {
		return nil
	}
	return s.registry.Imports()
}

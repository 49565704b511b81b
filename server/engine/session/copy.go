package session

import (
	"context"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/server/engine"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/spill"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
)

// A CopyEnd is the far end of a COPY: the client, or a file of the server's.
type CopyEnd interface {
	// CopyIn passes data to write until it ends, or until ctx does.
	CopyIn(ctx context.Context, columns int, binary bool, write func([]byte) error) error
	// CopyOut is followed by a CopyData for each row, and unless something fails, by CopyDone.
	CopyOut(columns int, binary bool) error
	CopyData(row []byte) error
	CopyDone() error
}

// copy runs COPY, and returns the number of rows.
func (s *Session) copy(p *portal, tree *ast.Copy) (int64, error) {
	var end CopyEnd = s.client
	if tree.HasFile {
		if _, endless := tree.Query.(*ast.Subscribe); endless {
			return 0, sql.Unsupported("COPY of a subscription to a file").WithHint("Use TO STDOUT, or export a stream of CHANGES OF a view.")
		}
		if err := s.checkFileAccess(); err != nil {
			return 0, err
		}
		file := &serverFile{path: tree.File}
		defer file.close()
		end = file
	}
	if tree.From {
		return s.copyFrom(p, tree, end)
	}
	return s.copyTo(p, tree, end)
}

// checkFileAccess keeps the server's files, which include the database's own, to superusers.
func (s *Session) checkFileAccess() error {
	if !s.rights().IsSuperuser(s.settings.User) {
		return sql.Errorf(sql.InsufficientPrivilege, "permission denied to COPY to or from a file").
			WithHint(`Anyone can COPY to stdout or from stdin. psql's \copy command also works for anyone.`)
	}
	return nil
}

func (s *Session) copyFrom(p *portal, tree *ast.Copy, source CopyEnd) (int64, error) {
	if tree.Where != nil {
		return 0, sql.Unsupported("COPY with WHERE").At(ast.Start(tree.Where))
	}
	target, access, err := s.acquireTarget(tree)
	if err != nil {
		return 0, unplaced(err)
	}
	defer access.Close()
	options, err := copyformat.Parse(tree.Options, target.Inputs, tree.From)
	if err != nil {
		return 0, err
	}
	load, err := access.CopyFrom(target, options, &p.env)
	if err != nil {
		return 0, err
	}
	defer load.Abort()
	load.OnNotice(func(notice *sql.Error) { s.notice("NOTICE", notice) })
	longestRow := spill.Account{Workspace: &s.memory.workspace}
	defer longestRow.Release()
	write := func(data []byte) error {
		if err := load.Write(data); err != nil {
			return err
		}
		return longestRow.Need(messageCopies*load.Pending(), "A row of COPY data")
	}
	if err := source.CopyIn(&s.ctx, len(target.Inputs), options.Format == copyformat.Binary, write); err != nil {
		return 0, err
	}
	return load.Finish()
}

// acquireTarget is acquire for COPY FROM.
func (s *Session) acquireTarget(tree *ast.Copy) (target *plan.Target, access *engine.Statement, err error) {
	access, err = s.acquire(func(definitions *catalog.Catalog) (engine.Access, string, error) {
		context := s.planContext(definitions, nil)
		context.Authorize = auth.Checker(s.rights(), s.settings.User)
		reference, err := context.Scope.Resolve(tree.Relation.Schema, tree.Relation.Name)
		if err != nil {
			return engine.Access{}, "", err
		}
		relation, needs := reference.Relation, engine.Access{Writes: true}
		if relation.Kind == catalog.Stream {
			needs = engine.Access{Streams: []catalog.ID{relation.ID}}
		}
		target, err = plan.BindCopy(relation, ast.Names(tree.Columns), &context)
		return needs, "COPY FROM", err
	})
	return target, access, err
}

func (s *Session) copyTo(p *portal, tree *ast.Copy, destination CopyEnd) (rows int64, err error) {
	if p.inner, err = s.innerPortal(p); err != nil {
		return 0, err
	}
	if !p.inner.returnsRows {
		return 0, sql.Errorf(sql.FeatureNotSupported, "COPY query must have a RETURNING clause")
	}
	if err := s.start(p.inner); err != nil {
		return 0, err
	}
	columns := p.inner.statement.plan.Shape()
	options, err := copyformat.Parse(tree.Options, columns, tree.From)
	if err != nil {
		return 0, err
	}
	binary := options.Format == copyformat.Binary
	if err := destination.CopyOut(len(columns), binary); err != nil {
		return 0, err
	}
	w := &copyWriter{destination: destination, options: options, encoder: copyformat.NewEncoder(options, columns, &p.env.Format)}
	// A header line is a message of its own, but the binary signature goes with the first row.
	if w.buffer = w.encoder.Header(nil); !binary {
		err = w.send()
	}
	if err == nil {
		rows, err = s.stream(p, w, nil)
	}
	if err != nil {
		return 0, err
	}
	return rows, w.finish()
}

// A copyWriter is the RowSink of COPY TO.
type copyWriter struct {
	destination CopyEnd
	options     copyformat.Options
	encoder     *copyformat.Encoder
	buffer      []byte
}

func (w *copyWriter) Rows(_ *Result, batch *types.Batch, first, end int) error {
	for row := first; row < end; row++ {
		w.buffer = w.encoder.Row(w.buffer, batch, row)
		if err := w.send(); err != nil {
			return err
		}
	}
	return nil
}

func (w *copyWriter) send() error {
	data, err := w.options.Transcode(w.buffer)
	w.buffer = w.buffer[:0]
	switch {
	case len(data) == 0:
		return err
	case len(data) > sql.MaxResultRowBytes:
		return ErrRowTooLong
	default:
		return w.destination.CopyData(data)
	}
}

func (w *copyWriter) finish() error {
	w.buffer = w.encoder.Trailer(w.buffer)
	if err := w.send(); err != nil {
		return err
	}
	return w.destination.CopyDone()
}

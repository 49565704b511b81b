package load

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// A Loader loads files into one stream or table.
type Loader struct {
	Conn    *pgconn.PgConn
	Options Options
	// Rejects, if set, takes the bad rows, which then do not fail their file.
	Rejects *Rejects

	relation *relation
}

// A Result says what became of a file.
type Result struct {
	Rows, Rejected int64
	// Notes tell of what was left out.
	Notes []string
}

// Into names the relation, as SQL would.
func (l *Loader) Into(ctx context.Context, name string) (err error) {
	if l.relation, err = describe(ctx, l.Conn, name, l.Options.Map); err != nil || l.Options.TimeZone == "" {
		return err
	}
	return l.Conn.ExecParams(ctx, "SELECT set_config('timezone', $1, false)", [][]byte{[]byte(serverZone(l.Options.TimeZone))}, nil, nil, nil).Read().Err
}

// Load loads a file in one transaction. After an error the connection is of no more use.
func (l *Loader) Load(ctx context.Context, source *Source) (result Result, err error) {
	f, err := inspect(source, &l.Options, l.relation)
	if err == nil {
		result, err = l.send(ctx, f)
	}
	if err == nil {
		result.Rejected, err = l.Rejects.flush()
	}
	if err != nil {
		return Result{}, fmt.Errorf("nothing loaded from %w", source.locate(err))
	}
	if err := l.exec(ctx, "COMMIT"); err != nil {
		return Result{}, fmt.Errorf("%s: the commit failed: %w", source.Name, err)
	}
	return result, nil
}

func (l *Loader) send(ctx context.Context, f *file) (result Result, err error) {
	header := f.header
	if _, err := l.relation.leftOver(header); err != nil {
		return result, err
	}
	if err := l.exec(ctx, "BEGIN"); err != nil {
		return result, err
	}
	err = errNotPlain
	if statement := l.plainStatement(f); statement != "" {
		result.Rows, err = l.sendPlain(ctx, f, statement)
	}
	if errors.Is(err, errNotPlain) {
		if err = l.exec(ctx, "ROLLBACK; BEGIN"); err == nil {
			result.Rows, header, err = l.sendRows(ctx, f)
		}
	}
	if err != nil {
		return result, err
	}
	result.Notes, err = l.relation.leftOver(header)
	if f.titleRows > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("the header is on line %d, and what stands above it is left out", f.headerLine))
	}
	return result, err
}

func (l *Loader) exec(ctx context.Context, statements string) error {
	return l.Conn.Exec(ctx, statements).Close()
}

// locate puts the source's name, and the line if there is one, before an error.
func (s *Source) locate(err error) error {
	if fault, ok := errors.AsType[lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", s.Name, fault.line, err)
	}
	return fmt.Errorf("%s: %w", s.Name, err)
}

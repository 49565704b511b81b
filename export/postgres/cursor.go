package postgres

import (
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/export/target"
)

const cursorTable = "weir_cursors"

// lockDefinitions makes the transactions that create or alter tables take turns. The key spells "weir".
const lockDefinitions = "SELECT pg_advisory_xact_lock(2003134834)"

func quote(name ...string) string { return pgx.Identifier(name).Sanitize() }

func (t *tableTarget) cursors() string { return quote(t.schema, cursorTable) }

// findCursors settles the schema, and creates what is missing. It asks first,
// since even IF NOT EXISTS takes the right to create.
func (t *tableTarget) findCursors(tx *transaction) error {
	var hasSchema, hasTable bool
	err := tx.conn.QueryRow(tx.ctx, `
		SELECT coalesce(wanted, ''), n.oid IS NOT NULL, c.oid IS NOT NULL
		FROM (SELECT coalesce(nullif($1::text, ''), current_schema()) AS wanted) w
		LEFT JOIN pg_namespace n ON nspname = wanted
		LEFT JOIN pg_class c ON relnamespace = n.oid AND relname = $2`, t.config.Schema, cursorTable).Scan(&t.schema, &hasSchema, &hasTable)
	if err != nil || hasTable {
		return err
	}
	if t.schema == "" {
		return errors.New("the search path has no schema that exists; give the target a schema")
	}
	statements := lockDefinitions + ";"
	if !hasSchema && t.config.CreateTables {
		statements += "CREATE SCHEMA IF NOT EXISTS " + quote(t.schema) + ";"
	}
	return tx.exec(statements + "CREATE TABLE IF NOT EXISTS " + t.cursors() + ` (
		target text, stream text, generation bigint, last_row bigint NOT NULL, PRIMARY KEY (target, stream, generation))`)
}

// lockCursor returns PostgreSQL's cursor. One that is missing starts at the given row.
func (t *tableTarget) lockCursor(tx *transaction, initial int64) (row int64, err error) {
	err = tx.conn.QueryRow(tx.ctx, "INSERT INTO "+t.cursors()+` AS c (target, stream, generation, last_row) VALUES ($1, $2, $3, $4)
		ON CONFLICT (target, stream, generation) DO UPDATE SET last_row = c.last_row RETURNING last_row`,
		t.name, t.source.Stream, t.source.Generation, initial).Scan(&row)
	return row, err
}

func (t *tableTarget) moveCursor(tx *transaction, from, to int64) error {
	tag, err := tx.conn.Exec(tx.ctx, "UPDATE "+t.cursors()+" SET last_row = $5 WHERE (target, stream, generation, last_row) = ($1, $2, $3, $4)",
		t.name, t.source.Stream, t.source.Generation, from, to)
	if err == nil && tag.RowsAffected() != 1 {
		return fmt.Errorf("the stream's row in %s was changed by somebody else", cursorTable)
	}
	return err
}

// Recall implements target.Recaller.
func (d *Database) Recall(source target.Source) (row int64, err error) {
	t := &tableTarget{Database: d}
	err = d.transact(func(tx *transaction) error {
		if err := t.findCursors(tx); err != nil {
			return err
		}
		return tx.conn.QueryRow(tx.ctx, "SELECT coalesce((SELECT last_row FROM "+t.cursors()+" WHERE (target, stream, generation) = ($1, $2, $3) FOR SHARE), 0)",
			d.name, source.Stream, source.Generation).Scan(&row)
	})
	return row, err
}

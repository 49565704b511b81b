package harness

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/sql/types"
)

var (
	createStream = regexp.MustCompile(`(?i)^(CREATE|ALTER|DROP) STREAM\b`)
	streamClause = regexp.MustCompile(`(?i)\s+(PARTITION ON COLUMN|EXPORT TO TARGET) \w+`)
	materialized = regexp.MustCompile(`(?i)^(CREATE|CREATE OR REPLACE|ALTER|DROP|COMMENT ON) MATERIALIZED VIEW\b`)
	parenthesis  = regexp.MustCompile(`\([^()]*\)`)
	orderedRows  = regexp.MustCompile(`(?i)\bORDER\s+BY\b|^(EXPLAIN|FETCH)\b`)
	copyIn       = regexp.MustCompile(`(?is)^COPY\b.*\bFROM\s+STDIN\b`)
	copyOut      = regexp.MustCompile(`(?is)^COPY\b.*\bTO\s+STDOUT\b`)
)

// ForPostgres returns the statement that means the same in PostgreSQL, where a
// stream is a table that keeps every row, and a materialized view is its query.
func ForPostgres(statement string) string {
	if createStream.MatchString(statement) {
		statement = streamClause.ReplaceAllString(createStream.ReplaceAllString(statement, "$1 TABLE"), "")
	}
	return materialized.ReplaceAllString(statement, "$1 VIEW")
}

// TakesData reports whether a statement is a COPY FROM STDIN.
func TakesData(statement string) bool { return copyIn.MatchString(statement) }

// Outcome runs one statement, with data if it is a COPY, and returns what a
// client can tell of it as lines: column names and types, rows, the row count,
// or the SQLSTATE. Rows are sorted unless the statement orders them. With
// wording, an error's texts and position count too. It fails if the connection does.
func Outcome(ctx context.Context, conn *pgconn.PgConn, statement, data string, wording bool) ([]string, error) {
	lines, err := outcome(ctx, conn, statement, data)
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return lines, err
	}
	lines = []string{"ERROR " + failure.Code}
	if !wording {
		return lines, nil
	}
	lines[0] += ": " + failure.Message
	if failure.Position != 0 {
		lines[0] += fmt.Sprintf(" (at %d)", failure.Position)
	}
	for _, part := range [][2]string{{"DETAIL", failure.Detail}, {"HINT", failure.Hint}, {"CONTEXT", failure.Where}} {
		if part[1] != "" {
			lines = append(lines, part[0]+": "+part[1])
		}
	}
	return lines, nil
}

func outcome(ctx context.Context, conn *pgconn.PgConn, statement, data string) ([]string, error) {
	switch {
	case TakesData(statement):
		tag, err := conn.CopyFrom(ctx, strings.NewReader(data), statement)
		return []string{tag.String()}, err
	case copyOut.MatchString(statement):
		var text strings.Builder
		tag, err := conn.CopyTo(ctx, &text, statement)
		return strings.Split(text.String()+tag.String(), "\n"), err
	}
	var lines []string
	results := conn.Exec(ctx, statement)
	for results.NextResult() {
		fields := slices.Clone(results.ResultReader().FieldDescriptions())
		lines = append(lines, resultLines(statement, fields, results.ResultReader().Read())...)
	}
	return lines, results.Close()
}

func resultLines(statement string, fields []pgconn.FieldDescription, result *pgconn.Result) (lines []string) {
	if len(fields) > 0 {
		columns := make([]string, len(fields))
		for i, field := range fields {
			columns[i] = field.Name + " " + typeName(field)
		}
		rows := Lines(result, " | ")
		if !isOrdered(statement) {
			slices.Sort(rows)
		}
		lines = append([]string{strings.Join(columns, " | ")}, rows...)
	}
	tag := result.CommandTag.String()
	_, err := strconv.Atoi(tag[strings.LastIndex(tag, " ")+1:])
	counts := err == nil && !createdView(statement) && (len(fields) == 0 || !result.CommandTag.Select())
	if counts || tag == "ROLLBACK" && !strings.HasPrefix(strings.ToUpper(statement), tag) {
		lines = append(lines, tag)
	}
	return lines
}

// createdView is true of statements whose tag differs by ForPostgres alone.
func createdView(statement string) bool { return materialized.MatchString(statement) }

func isOrdered(statement string) bool {
	for parenthesis.MatchString(statement) {
		statement = parenthesis.ReplaceAllString(statement, " ")
	}
	return orderedRows.MatchString(statement)
}

func typeName(field pgconn.FieldDescription) string {
	t, known := types.FromOID(field.DataTypeOID)
	if !known {
		return fmt.Sprintf("oid %d", field.DataTypeOID)
	}
	t.Mod = field.TypeModifier + 1
	return t.String()
}

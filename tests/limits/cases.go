package limits

import (
	"fmt"
	"strings"

	"github.com/weirdb/weir/sql"
)

// A Case is statements that grow with a number.
type Case struct {
	Name string
	// Statements succeed with Within, in a transaction, and fail with each of Past.
	Statements func(n int) string
	Within     int
	Past       []int
	Code       sql.Code
}

// list joins n copies of an item, in which # is its number from 1 and @ that of the one before.
func list(item, separator string, n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		if i > 1 {
			text.WriteString(separator)
		}
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(item, "#", fmt.Sprint(i)), "@", fmt.Sprint(i-1)))
	}
	return text.String()
}

// exact is a case whose statements, with the list in place of %s, hold right up to the limit.
func exact(name string, limit int, code sql.Code, statements, item, separator string) Case {
	return Case{name, func(n int) string { return fmt.Sprintf(statements, list(item, separator, n)) }, limit, []int{limit + 1}, code}
}

// counted is likewise a case with the number itself in place of %d.
func counted(name string, limit int, code sql.Code, statements string) Case {
	return Case{name, func(n int) string { return fmt.Sprintf(statements, n) }, limit, []int{limit + 1}, code}
}

// nested is a case that wraps a core n times. A turn may take several levels of the limit.
func nested(name, statement, before, core, after string) Case {
	statements := func(n int) string {
		return fmt.Sprintf(statement, list(before, "", n)+core+list(after, "", n))
	}
	return Case{"nested " + name, statements, sql.MaxNesting / 5, []int{sql.MaxNesting + 1, 100 * sql.MaxNesting}, sql.StatementTooComplex}
}

// wideRow returns a query for one row of n MiB.
func wideRow(n int) string { return "SELECT " + list("x", ",", n) + " FROM repeat('x', 1 << 20) x" }

// Memory is the --memory under which the cases of MemoryCases reach their limit.
const Memory = "256MiB"

// MemoryCases returns statements that are within the fixed limits, but too large for a small server.
func MemoryCases() []Case {
	repeated := func(name, start, item, end string, within, past int) Case {
		return Case{name, func(n int) string { return start + strings.Repeat(item, n) + end }, within, []int{past}, sql.OutOfMemory}
	}
	return []Case{
		repeated("memory for a message", "SELECT length('", "x", "')", 16<<20, 200<<20),
		repeated("memory for tokens", "SELECT 0 IN (", "1,", "1)", 100_000, 1_000_000),
		repeated("memory for literals", "CREATE STREAM s (x int); INSERT INTO s VALUES ", "(1),", "(1)", 500_000, 5_000_000),
		repeated("memory for statements", "", "SELECT 1;", "", 20_000, 3_000_000),
		{"memory for prepared statements", func(n int) string {
			return list("PREPARE p# AS SELECT '"+strings.Repeat("x", 1<<20)+"'", ";", n)
		}, 5, []int{15}, sql.OutOfMemory},
		{"memory for a row", wideRow, 16, []int{1000}, sql.OutOfMemory},
		{"memory for a value", func(n int) string { return fmt.Sprintf("SELECT length(repeat('x', %d))", n) }, 16 << 20, []int{200 << 20}, sql.OutOfMemory},
	}
}

// Cases returns those of the fixed limits.
func Cases() []Case {
	const tooLarge, tooComplex, tooWide = sql.ProgramLimitExceeded, sql.StatementTooComplex, sql.TooManyColumns
	return []Case{
		exact("columns of a table", sql.MaxColumns, tooWide, "CREATE TABLE t (%s)", "c# int", ","),
		exact("columns of a stream", sql.MaxColumns, tooWide, "CREATE STREAM s (%s)", "c# int", ","),
		exact("added columns", sql.MaxColumns, tooWide, "CREATE TABLE t (); ALTER TABLE t %s", "ADD c# int", ","),
		exact("columns of a view", sql.MaxColumns, tooWide, "CREATE STREAM s (x int); CREATE MATERIALIZED VIEW v AS SELECT %s FROM s", "sum(x + #) AS c#", ","),
		exact("columns of a result", sql.MaxResultColumns, tooWide, "SELECT %s", "#", ","),
		exact("columns of an index", sql.MaxIndexColumns, tooWide, "CREATE TABLE t ("+list("c# int", ",", 99)+"); CREATE INDEX ON t (%s)", "c#", ","),
		exact("grouping sets", sql.MaxGroupingSets, tooComplex, "SELECT count(*) GROUP BY GROUPING SETS (%s)", "()", ","),
		exact("portals", sql.MaxPortals, tooLarge, "%s", "DECLARE c# CURSOR FOR SELECT 1", ";"),
		exact("custom settings", sql.MaxCustomSettings, tooLarge, "%s", "SET LOCAL my.s# = 1", ";"),
		exact("savepoints", sql.MaxSavepoints, tooLarge, "%s", "SAVEPOINT s#", ";"),
		exact("channels", sql.MaxChannels, tooLarge, "%s", "LISTEN c#", ";"),
		exact("JSON", sql.MaxNesting, tooComplex, "SELECT (s || 1 || replace(s, '[', ']'))::jsonb FROM concat('%s') s", "[", ""),
		counted("value", sql.MaxValueBytes, tooLarge, "SELECT octet_length(repeat('x', %d))"),
		counted("values of custom settings", sql.MaxCustomSettingBytes-len("a.b"), tooLarge, "SELECT length(set_config('a.b', repeat('x', %d), true))"),
		counted("parameters", sql.MaxParameters, sql.UndefinedParameter, "PREPARE p ("+list("int", ",", sql.MaxParameters)+") AS SELECT $%d"),
		counted("dedup key", sql.MaxDedupKeyBytes, tooLarge, "SELECT set_config('weir.dedup_key', repeat('k', %d), true)"),
		counted("notification", sql.MaxPayloadBytes, sql.InvalidParameterValue, "SELECT pg_notify('c', repeat('x', %d))"),
		counted("steps of a window", sql.MaxWindowSteps, tooLarge, "CREATE STREAM s (at timestamptz); "+
			"CREATE MATERIALIZED VIEW v WITH (step = '1 second') AS SELECT count(*) FROM s WHERE at > now() - interval '%d seconds'"),
		exact("comparisons with now()", sql.MaxWindowTurns, tooLarge, "CREATE STREAM s (at timestamptz); "+
			"CREATE MATERIALIZED VIEW v AS SELECT count(*) FROM s WHERE %s", "at > now() - interval '# hours'", " OR "),
		counted("top k", sql.MaxTopK, sql.InvalidParameterValue, "SELECT approx_top_k(1, %d)"),
		counted("ranks of an alert", sql.MaxAlertRanks-1, tooLarge, "CREATE TABLE t (x int); CREATE ALERT a AS SELECT x FROM t ORDER BY x OFFSET 1 LIMIT %d"),
		{"row of a result", wideRow, 100, []int{sql.MaxResultRowBytes>>20 + 1}, tooLarge},
		{"stored rows of a cursor", func(n int) string {
			return fmt.Sprintf("DECLARE c SCROLL CURSOR FOR SELECT repeat('x', 1 << 20) FROM generate_series(1, %d); MOVE ALL IN c", n)
		}, sql.MaxStoredResultBytes>>20 - 1, []int{sql.MaxStoredResultBytes>>20 + 1}, tooLarge},
		{"waiting notifications", func(n int) string {
			return fmt.Sprintf("SELECT count(pg_notify('c', lpad(i::text, 4096))) FROM generate_series(1, %d) i", n>>12)
		}, sql.MaxWaitingNotificationBytes * 9 / 10, []int{sql.MaxWaitingNotificationBytes}, tooLarge},
		{"tokens", func(n int) string { return "SELECT 0 IN (" + strings.Repeat("1,", n/2-3) + "1)" },
			sql.MaxStatementTokens - 2, []int{sql.MaxStatementTokens + 2, 10 * sql.MaxStatementTokens}, tooLarge},
		{"columns of a plan", func(n int) string {
			return "CREATE VIEW v0 AS SELECT 1 AS x;" + list("CREATE VIEW v# AS SELECT a.x FROM v@ a, v@ b", ";", n)
		}, 8, []int{30}, tooComplex},
		{"steps of a plan", func(n int) string {
			return "CREATE VIEW v0 AS SELECT 1 AS x;" + list("CREATE VIEW v# AS SELECT x FROM v@ UNION ALL SELECT x FROM v@", ";", n)
		}, 10, []int{30}, tooComplex},
		{"columns of joins", func(n int) string {
			return "CREATE TABLE t (" + list("c# int", ",", sql.MaxColumns) + "); SELECT 1 FROM " + list("t t#", ",", n)
		}, 30, []int{600}, tooComplex},
		{"views on views", func(n int) string {
			const levels = 25
			view := "CREATE VIEW v# AS " + strings.Repeat("SELECT x FROM (", levels-1) + "SELECT x FROM v@" + strings.Repeat(") q", levels-1)
			return "CREATE VIEW v0 AS SELECT 1 AS x;" + list(view, ";", n/levels)
		}, sql.MaxNesting - 1, []int{sql.MaxNesting}, tooComplex},

		nested("parentheses", "SELECT %s", "(", "1", ")"),
		nested("NOT", "SELECT %s", "NOT ", "true", ""),
		nested("minus", "SELECT %s FROM abs(1) x", "- ", "x", ""),
		nested("sums", "SELECT %s FROM abs(1) x", "", "x", " + x"),
		nested("casts", "SELECT %s", "", "1", "::int8"),
		nested("tests", "SELECT %s", "", "true", " IS TRUE"),
		nested("subscripts", "SELECT %s", "", "('{}'::jsonb)", "['a']"),
		nested("calls", "SELECT %s", "abs(", "1", ")"),
		nested("CASE", "SELECT %s", "CASE WHEN true THEN ", "1", " END"),
		nested("subqueries", "SELECT %s", "(SELECT ", "1", ")"),
		nested("EXISTS", "SELECT %s", "EXISTS (SELECT WHERE ", "true", ")"),
		nested("FROM", "%s", "SELECT * FROM (", "SELECT 1", ") q"),
		nested("WITH", "%s", "WITH w AS (", "SELECT 1", ") SELECT * FROM w"),
		nested("WITH list", "WITH %s SELECT 1", "", "w0 AS (SELECT 1)", ", w# AS (SELECT * FROM w@)"),
		nested("joins", "SELECT 1 FROM %s", "", "abs(1) t0", " JOIN abs(1) t# ON t# = t@"),
		nested("FROM list", "SELECT 1 FROM %s", "", "abs(1) t0", ", abs(1) t#"),
		nested("EXCEPT", "%s", "", "SELECT 1", " EXCEPT SELECT 2"),
		nested("grouping sets", "SELECT 1 GROUP BY %s", "GROUPING SETS (", "()", ")"),
		nested("EXPLAIN", "EXPLAIN %s", "(", "SELECT 1", ")"),
	}
}

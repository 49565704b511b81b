// Package differential runs generated SQL on weir and on a real PostgreSQL, and
// compares rows, column names, column types, row counts and SQLSTATEs.
//
//	go test ./tests/differential -tags peers                              a quick slice
//	go test ./tests/differential -tags peers -v -seed 5000 -cases 100000  a long run
//	go test ./tests/differential -tags peers -seed 5123 -cases 1          one case, with its tables
//
// They need WEIR_TEST_POSTGRES. A seed decides a case, and each thousand seeds
// share their tables. A case is an expression over edge values, a query, or a
// change of a table. Expressions are built from the forms of testdata, and have
// only the parentheses that precedence needs; now and then, not even those.
//
// # Restrictions
//
// A case must have one right outcome. So:
//
//   - SQL does not say which of two errors is raised, or whether an operand that
//     cannot matter is evaluated. Where an expression's outcomes differ, its parts
//     are compared, innermost first, and the case becomes the first part that
//     fails. Where that part fails with two codes, its rows are compared one by one.
//     An implicit cast counts as a part. ESCAPE, whose check has no text of its own,
//     takes only constants.
//   - Queries and changes use only forms that cannot fail, over modest values,
//     since a plan decides which rows an expression meets. Division is there only
//     behind CASE or NULLIF. A change can break only its table's primary key.
//   - ORDER BY at the top, LIMIT, DISTINCT ON, ordered aggregates, ROWS frames and
//     the window functions that tell peers apart all get a total order, and such
//     windows of one SELECT share it.
//   - In queries, equal values print alike: numerics have one scale, intervals are
//     whole days, and no float is -0. Values that do not (1.0 and 1.00) are compared,
//     joined and counted, but never shown. Floats are quarters, so their sums are
//     exact; averages and deviations of floats are rounded. Queries that search, sort,
//     join and group by edge values show only ids and exact aggregates.
//   - An aggregate reads only columns of its own query, a scalar subquery has at
//     most one row, UPDATE .. FROM and ON CONFLICT meet a row at most once, and a
//     key changes only to a value that no row has.
//   - The keys of grouping sets are columns, or abs of one. PostgreSQL confuses keys
//     that its planner folds to a constant or to another key, against the standard.
//   - An aggregate with no keys has no WITH TIES, which PostgreSQL's plan for min and
//     max mistakes for its own, and fails with 21000.
//   - first_value and its like get EXCLUDE TIES only in a frame that holds the current
//     row. In another, PostgreSQL looks for that row all the same, and gives NULL.
//   - PostgreSQL's planner may give a column a type modifier, by folding a CASE to one
//     arm. Where modifiers alone differ, those that Describe gives are compared.
//   - A case on which PostgreSQL itself has an internal error (XX000) is only counted.
//   - Nothing reads the clock or is random.
//
// These follow from differences that docs/sql.md and docs/functions.md state:
//
//   - Logarithms, powers and trigonometry of floats are compared as real, since
//     their last digit varies with the C library.
//   - Counts that decide the size of a value, as in repeat, are small.
//   - A FULL JOIN has an equality that PostgreSQL can hash or merge, or it refuses it.
//   - to_char with V is not given an integer that it would overflow.
//   - What weir refuses by name, such as an array of two dimensions, is not generated.
//     A stray operand can still lead to that, a bit string or timetz; such a case is only counted.
package differential

package main

import "strings"

// procedureCases set CALL of an inserting procedure against the INSERT that it holds.
func procedureCases(s scale) []benchmark {
	const (
		schema       = bidSchema + "; CREATE PROCEDURE place AS INSERT INTO bid VALUES (?, ?, ?, ?)"
		pipelineRows = 100
	)
	sides := func(load func(statement string) pgbench) []side {
		call := strings.Replace(insertBid, "INSERT INTO bid VALUES ", "CALL place", 1)
		return []side{
			{system: weir, note: "CALL", schema: schema, work: load(call).run, check: bidCheck},
			{system: weir, note: "INSERT", schema: schema, work: load(insertBid).run, check: bidCheck, goal: 0.8},
		}
	}
	return []benchmark{
		{name: "call-8", about: "one CALL a commit, 8 at a time", unit: rowRate, sides: sides(func(statement string) pgbench {
			return pgbench{script: statement, protocol: "prepared", clients: 8, runs: s.of(50_000), rows: 1}
		})},
		{name: "call-pipelines", about: "pipelines of 100 CALLs, 4 clients", unit: rowRate, sides: sides(func(statement string) pgbench {
			script := "\\startpipeline\n" + strings.Repeat(statement, pipelineRows) + `\endpipeline`
			return pgbench{script: script, protocol: "prepared", clients: 4, runs: s.of(10_000), rows: pipelineRows}
		})},
	}
}

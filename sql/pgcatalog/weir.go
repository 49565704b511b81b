package pgcatalog

import (
	"fmt"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	define(15001, "weir_exports", `stream:text target:text committed_rows:int8 delivered_rows:int8
		backlog_bytes:int8 last_error:text backlog_rows:int8`, weirExports)
	define(15002, "weir_streams", `schema:name name:name owner:name target:text partition_column:name
		views:int4 committed_rows:int8 created:timestamptz kind:text source:text definition:text`, weirStreams)
	define(15003, "weir_views", `schema:name name:name owner:name source:text time_zone:text
		groups:int8 created:timestamptz definition:text step:interval`, weirViews)
}

func weirExports(s *State, emit func(row)) {
	for _, e := range s.Engine.Exports() {
		if e.LastError != "" && !s.Catalog.IsSuperuser(s.user()) {
			e.LastError = hidden // It may show a path on the server, or a row.
		}
		r := row{"stream": e.Stream, "target": e.Target, "last_error": orNull(e.LastError)}
		if !s.hidesExport(e.Stream) {
			r["committed_rows"], r["delivered_rows"] = e.CommittedRows, e.DeliveredRows
			r["backlog_rows"], r["backlog_bytes"] = e.BacklogRows, e.BacklogBytes
		}
		emit(r)
	}
}

func weirStreams(s *State, emit func(row)) {
	for stream := range s.Catalog.NamedRelations() {
		if stream.Kind != catalog.Stream {
			continue
		}
		r := s.weirRow(stream, "committed_rows")
		r["target"], r["views"] = orNull(stream.Target), len(s.Catalog.ViewsOn(stream.ID))
		if r["kind"] = streamKind(stream); stream.Derivation != nil {
			r["source"], r["definition"] = s.sourceNames(stream), s.derivationText(stream)
		}
		if stream.PartitionColumn != 0 {
			r["partition_column"] = stream.Columns[stream.Position(stream.PartitionColumn)].Name
		}
		emit(r)
	}
}

func weirViews(s *State, emit func(row)) {
	for view := range s.Catalog.NamedRelations() {
		if view.Kind != catalog.MaterializedView {
			continue
		}
		r := s.weirRow(view, "groups")
		r["source"], r["time_zone"], r["definition"] = s.sourceNames(view), view.Zone, s.queryText(view.Query)
		r["step"] = func() any { return s.stepOf(view) }
		emit(r)
	}
}

// stepOf returns the step of a view's longest sliding window, or nil.
func (s *State) stepOf(relation *catalog.Relation) any {
	view, err := plan.BindStoredView(relation, s.Catalog)
	if err != nil || view.Sliding == nil {
		return nil
	}
	return fmt.Sprint(view.Sliding.Step, " microseconds")
}

// weirRow returns the columns that weir_streams and weir_views have in common.
func (s *State) weirRow(relation *catalog.Relation, countColumn string) row {
	return row{
		"schema": s.schemaName(relation), "name": relation.Name, "owner": s.roleName(relation.Owner),
		"created": relation.Created + types.UnixEpoch,
		countColumn: func() any {
			rows := s.rowCount(relation)
			return when(rows >= 0, rows)
		},
	}
}

func (s *State) schemaName(relation *catalog.Relation) string {
	return s.Catalog.Schema(relation.Schema).Name
}

// roleName answers as pg_get_userbyid does.
func (s *State) roleName(id catalog.ID) string {
	if role := s.Catalog.Role(id); role != nil {
		return role.Name
	}
	return fmt.Sprintf("unknown (OID=%d)", id)
}

package engine

import (
	"github.com/weirdb/weir/export"
	"github.com/weirdb/weir/server/engine/table"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/pgcatalog"
)

// label returns a relation's name in files, metrics and weir_exports: bare if it is in the public schema.
func label(relation *catalog.Relation, definitions *catalog.Catalog) string {
	if relation.Schema == catalog.PublicSchema {
		return relation.Name
	}
	return definitions.Schema(relation.Schema).Name + "." + relation.Name
}

func routeOf(stream *catalog.Relation, definitions *catalog.Catalog) export.Route {
	route := export.Route{Stream: label(stream, definitions), Generation: stream.ExportGeneration(), Target: stream.Target, Era: stream.History.Era}
	if stream.PartitionColumn != 0 {
		route.Key = stream.Columns[stream.Position(stream.PartitionColumn)].Name
	}
	return route
}

func (db *Database) declareRoutes(definitions *catalog.Catalog) {
	var routes []export.Route
	for relation := range definitions.Relations() {
		if relation.Target != "" {
			routes = append(routes, routeOf(relation, definitions))
		}
	}
	db.exports.Declare(routes)
}

// Exports implements pgcatalog.Engine.
func (db *Database) Exports() []pgcatalog.Export {
	var list []pgcatalog.Export
	for _, status := range db.exports.Status() {
		list = append(list, pgcatalog.Export{
			Stream: status.Stream, Target: status.Target, LastError: status.LastError,
			CommittedRows: status.CommittedRows, DeliveredRows: status.DeliveredRows, BacklogRows: status.BacklogRows, BacklogBytes: status.BacklogBytes,
		})
	}
	return list
}

// Stats implements pgcatalog.Engine.
func (db *Database) Stats(relation *catalog.Relation) pgcatalog.RelationStats {
	if relation.Kind != catalog.Table {
		return pgcatalog.RelationStats{Rows: db.state.rows(relation)}
	}
	pinned := db.state.pin()
	defer db.state.unpin(pinned)
	rows, err := table.RowCount(pinned.disk.Snapshot, relation)
	if err != nil {
		rows = -1
	}
	return pgcatalog.RelationStats{Rows: rows}
}

// Size implements pgcatalog.Engine.
func (db *Database) Size(id catalog.ID) int64 { return db.store.DataSize(uint32(id)) }

// SequencePosition implements pgcatalog.Engine.
func (db *Database) SequencePosition(sequence *catalog.Relation) (value int64, called bool) {
	if db.replica != nil {
		return db.replica.sequences.Last(sequence)
	}
	return db.sequences.Last(sequence)
}

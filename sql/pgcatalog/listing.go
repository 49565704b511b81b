package pgcatalog

import "github.com/weirdb/weir/sql/catalog"

// These are PostgreSQL's plain listings, by name and not by OID.
func init() {
	define(12033, "pg_tables", `schemaname:name tablename:name tableowner:name tablespace:name hasindexes:bool
		hasrules:bool=f hastriggers:bool=f rowsecurity:bool=f`, ofKind("r", func(s *State, t *catalog.Relation) row {
		return row{
			"schemaname": s.schemaName(t), "tablename": t.Name, "tableowner": s.roleName(t.Owner),
			"hasindexes": len(t.Indexes) > 0, "rowsecurity": t.HasRowSecurity(),
		}
	}))
	define(12028, "pg_views", `schemaname:name viewname:name viewowner:name definition:text`,
		ofKind("v", func(s *State, v *catalog.Relation) row {
			return row{"schemaname": s.schemaName(v), "viewname": v.Name, "viewowner": s.roleName(v.Owner), "definition": orNull(s.viewText(v))}
		}))
	define(12038, "pg_matviews", `schemaname:name matviewname:name matviewowner:name tablespace:name hasindexes:bool
		ispopulated:bool=t definition:text`, ofKind("m", func(s *State, v *catalog.Relation) row {
		return row{
			"schemaname": s.schemaName(v), "matviewname": v.Name, "matviewowner": s.roleName(v.Owner),
			"hasindexes": len(v.Indexes) > 0, "definition": s.viewText(v),
		}
	}))
	define(12043, "pg_indexes", `schemaname:name tablename:name indexname:name tablespace:name indexdef:text`,
		eachRelation(func(s *State, t *catalog.Relation, emit func(row)) {
			for _, index := range t.Indexes {
				emit(row{"schemaname": s.schemaName(t), "tablename": t.Name, "indexname": index.Name, "indexdef": s.indexText(t, index, false)})
			}
		}))
	define(12048, "pg_sequences", `schemaname:name sequencename:name sequenceowner:name data_type:regtype
		start_value:int8 min_value:int8 max_value:int8 increment_by:int8 cycle:bool cache_size:int8 last_value:int8`,
		ofKind("S", func(s *State, relation *catalog.Relation) row {
			q := relation.Sequence
			return row{
				"schemaname": s.schemaName(relation), "sequencename": relation.Name, "sequenceowner": s.roleName(relation.Owner),
				"data_type": q.Kind.Type().OID(), "start_value": q.Start, "min_value": q.Min, "max_value": q.Max,
				"increment_by": q.Increment, "cycle": q.Cycle, "cache_size": q.Cache, "last_value": s.lastValue(relation),
			}
		}))
}

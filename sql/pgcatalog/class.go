package pgcatalog

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	define(pgNamespace, "pg_namespace", `oid:oid nspname:name nspowner:oid nspacl:aclitem[]`, namespaceRows)
	define(pgClass, "pg_class", `oid:oid relname:name relnamespace:oid reltype:oid=0 reloftype:oid=0 relowner:oid
		relam:oid=0 relfilenode:oid=0 reltablespace:oid=0 relpages:int4=0 reltuples:float4=-1 relallvisible:int4=0
		relallfrozen:int4=0 reltoastrelid:oid=0 relhasindex:bool=f relisshared:bool=f relpersistence:char=p
		relkind:char relnatts:int2 relchecks:int2=0 relhasrules:bool=f relhastriggers:bool=f relhassubclass:bool=f
		relrowsecurity:bool=f relforcerowsecurity:bool=f relispopulated:bool=t relreplident:char=n
		relispartition:bool=f relrewrite:oid=0 relfrozenxid:xid=0 relminmxid:xid=0 relacl:aclitem[]
		reloptions:text[] relpartbound:pg_node_tree`, eachRelation(classRows))
	define(1249, "pg_attribute", `attrelid:oid attname:name atttypid:oid attlen:int2 attnum:int2 atttypmod:int4
		attndims:int2 attbyval:bool attalign:char attstorage:char attcompression:char= attnotnull:bool=f
		atthasdef:bool=f atthasmissing:bool=f attidentity:char= attgenerated:char= attisdropped:bool=f
		attislocal:bool=t attinhcount:int2=0 attcollation:oid attstattarget:int2 attacl:aclitem[]
		attoptions:text[] attfdwoptions:text[] attmissingval:text[]`, eachRelation(attributeRows))
	define(2604, "pg_attrdef", `oid:oid adrelid:oid adnum:int2 adbin:pg_node_tree`, defaultRows)
	define(2610, "pg_index", `indexrelid:oid indrelid:oid indnatts:int2 indnkeyatts:int2 indisunique:bool
		indnullsnotdistinct:bool indisprimary:bool indisexclusion:bool=f indimmediate:bool=t indisclustered:bool=f
		indisvalid:bool=t indcheckxmin:bool=f indisready:bool=t indislive:bool=t indisreplident:bool=f
		indkey:int2vector indcollation:oidvector indclass:oidvector indoption:int2vector indexprs:pg_node_tree
		indpred:pg_node_tree`, eachRelation(indexRows))
	define(pgConstraint, "pg_constraint", `oid:oid conname:name connamespace:oid contype:char condeferrable:bool=f
		condeferred:bool=f conenforced:bool=t convalidated:bool=t conrelid:oid contypid:oid=0 conindid:oid=0
		conparentid:oid=0 confrelid:oid=0 confupdtype:char confdeltype:char confmatchtype:char conislocal:bool=t
		coninhcount:int2=0 connoinherit:bool=f conperiod:bool=f conkey:int2[] confkey:int2[] conpfeqop:oid[]
		conppeqop:oid[] conffeqop:oid[] confdelsetcols:int2[] conexclop:oid[] conbin:pg_node_tree`, eachConstraint(constraintRows))
	define(2224, "pg_sequence", `seqrelid:oid seqtypid:oid seqstart:int8 seqincrement:int8 seqmax:int8 seqmin:int8
		seqcache:int8 seqcycle:bool`, ofKind("S", sequenceRow))
	define(pgRewrite, "pg_rewrite", `oid:oid rulename:name=_RETURN ev_class:oid ev_type:char=1 ev_enabled:char=O
		is_instead:bool=t ev_qual:pg_node_tree=<> ev_action:pg_node_tree`, eachRelation(ruleRows))
	define(2608, "pg_depend", `classid:oid objid:oid objsubid:int4=0 refclassid:oid refobjid:oid refobjsubid:int4=0
		deptype:char`, eachRelation(dependencyRows))
}

func namespaceRows(s *State, emit func(row)) {
	for _, schema := range s.Catalog.Schemas() {
		emit(row{"oid": schema.ID, "nspname": schema.Name, "nspowner": schema.Owner, "nspacl": s.aclItems(schema.ListedGrants())})
	}
}

func classRows(s *State, relation *catalog.Relation, emit func(row)) {
	kind := relkind(relation)
	r := row{
		"oid": relation.ID, "relname": relation.Name, "relnamespace": relation.Schema, "relowner": relation.Owner,
		"relfilenode": relation.Storage, "relhasindex": len(relation.Indexes) > 0, "relkind": kind,
		"relnatts": relation.LastColumn, "relchecks": len(relation.Checks), "relhasrules": relation.Query != nil && relation.Derivation == nil,
		"relacl": s.aclItems(relation.Grants), "relrowsecurity": relation.HasRowSecurity(),
	}
	if relation.Kind == catalog.Table || relation.Kind == catalog.MaterializedView {
		r["reltuples"] = func() any { return s.rowCount(relation) }
	}
	if kind == "r" || kind == "m" {
		r["relam"], r["relreplident"] = pick(relation.Kind == catalog.Stream, streamMethod, heapMethod), "d"
	}
	emit(r)
	for _, index := range relation.Indexes {
		emit(row{
			"oid": index.ID, "relname": index.Name, "relnamespace": relation.Schema, "relowner": relation.Owner,
			"relam": btreeMethod, "relfilenode": index.Storage, "relkind": "i", "relnatts": len(index.Columns),
		})
	}
}

func attributeRows(_ *State, relation *catalog.Relation, emit func(row)) {
	for i := range relation.Columns {
		column := &relation.Columns[i]
		r := attributeRow(relation.ID, int(column.ID), column)
		r["attnotnull"], r["atthasdef"] = column.NotNull || relation.Kind == catalog.Sequence, hasDefault(column)
		r["atthasmissing"], r["attidentity"] = column.Missing != nil, [...]string{"", "d", "a"}[column.Identity]
		emit(r)
	}
	for _, index := range relation.Indexes {
		for i, id := range index.Columns {
			emit(attributeRow(index.ID, i+1, columnOf(relation, id)))
		}
	}
}

func attributeRow(class catalog.ID, number int, column *catalog.Column) row {
	t := column.Type
	return row{
		"attrelid": class, "attname": column.Name, "atttypid": t.OID(), "attlen": t.Size(), "attnum": number,
		"atttypmod": t.Mod - 1, "attndims": types.BoolInt(t.Array), "attbyval": passedByValue(t),
		"attalign": alignment(t), "attstorage": storageStrategy(t), "attcollation": collation(t),
	}
}

func hasDefault(column *catalog.Column) bool {
	return column.Default != nil || column.Sequence != 0 && column.Identity == catalog.NoIdentity
}

func defaultRows(s *State, emit func(row)) {
	// A default has no ID, so it is numbered in a range that IDs never reach.
	oid := uint32(1 << 31)
	for relation := range s.Catalog.NamedRelations() {
		for i := range relation.Columns {
			if column := &relation.Columns[i]; hasDefault(column) {
				oid++
				emit(row{"oid": oid, "adrelid": relation.ID, "adnum": column.ID, "adbin": func() any { return s.defaultText(relation, i) }})
			}
		}
	}
}

func indexRows(_ *State, relation *catalog.Relation, emit func(row)) {
	for _, index := range relation.Indexes {
		var collations, classes, options []int64
		for i, id := range index.Columns {
			t, order := columnOf(relation, id).Type, orderOf(index, i)
			collations, classes = append(collations, collation(t)), append(classes, int64(t.OID()))
			options = append(options, types.BoolInt(order.Descending)|types.BoolInt(order.NullsFirst)<<1)
		}
		emit(row{
			"indexrelid": index.ID, "indrelid": relation.ID, "indnatts": len(index.Columns), "indnkeyatts": len(index.Columns),
			"indisunique": index.Unique, "indnullsnotdistinct": index.NullsNotDistinct, "indisprimary": index.Primary,
			"indkey": index.Columns, "indcollation": collations, "indclass": classes, "indoption": options,
		})
	}
}

func orderOf(index *catalog.Index, i int) catalog.IndexOrder {
	if i < len(index.Order) {
		return index.Order[i]
	}
	return catalog.IndexOrder{}
}

func constraintRows(s *State, c constraint, emit func(row)) {
	r := row{
		"oid": c.id, "conname": c.name, "connamespace": c.relation.Schema, "contype": c.kind, "conrelid": c.relation.ID,
		"confupdtype": " ", "confdeltype": " ", "confmatchtype": " ", "conkey": when(len(c.columns) > 0, c.columns),
	}
	switch {
	case c.index != nil:
		r["conindid"], r["connoinherit"] = c.index.ID, true
	case c.kind == "c":
		r["conbin"] = func() any { return s.checkText(c.relation, c.check) }
	}
	emit(r)
}

func sequenceRow(_ *State, relation *catalog.Relation) row {
	q := relation.Sequence
	return row{
		"seqrelid": relation.ID, "seqtypid": q.Kind.Type().OID(), "seqstart": q.Start, "seqincrement": q.Increment,
		"seqmax": q.Max, "seqmin": q.Min, "seqcache": q.Cache, "seqcycle": q.Cycle,
	}
}

// ruleRows gives each view the rule that PostgreSQL would, under the view's own OID.
func ruleRows(_ *State, relation *catalog.Relation, emit func(row)) {
	if relation.Query != nil {
		emit(row{"oid": relation.ID, "ev_class": relation.ID, "ev_action": relation.Query.SQL})
	}
}

func dependencyRows(s *State, relation *catalog.Relation, emit func(row)) {
	if relation.Kind == catalog.System {
		return
	}
	onColumns := func(class, id, on catalog.ID, kind string, columns ...catalog.ColumnID) {
		if len(columns) == 0 {
			columns = []catalog.ColumnID{0}
		}
		for _, column := range columns {
			emit(row{"classid": class, "objid": id, "refclassid": pgClass, "refobjid": on, "refobjsubid": column, "deptype": kind})
		}
	}
	emit(row{"classid": pgClass, "objid": relation.ID, "refclassid": pgNamespace, "refobjid": relation.Schema, "deptype": "n"})
	if q := relation.Sequence; q != nil && q.OwnerRelation != 0 {
		column := columnOf(s.Catalog.Relation(q.OwnerRelation), q.OwnerColumn)
		onColumns(pgClass, relation.ID, q.OwnerRelation, pick(column.Identity == catalog.NoIdentity, "a", "i"), q.OwnerColumn)
	}
	if relation.Query != nil {
		onColumns(pgRewrite, relation.ID, relation.ID, "i")
		for _, binding := range relation.Query.Bindings {
			onColumns(pgRewrite, relation.ID, binding.Relation, "n", binding.UsedColumns()...)
		}
	}
	for _, c := range constraintsOf(relation) {
		onColumns(pgConstraint, c.id, relation.ID, "a", c.columns...)
	}
	for _, index := range relation.Indexes {
		if index.Constraint == 0 {
			onColumns(pgClass, index.ID, relation.ID, "a", index.Columns...)
		} else {
			emit(row{"classid": pgClass, "objid": index.ID, "refclassid": pgConstraint, "refobjid": index.Constraint, "deptype": "i"})
		}
	}
}

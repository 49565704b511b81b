package pgcatalog

import (
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// These tables describe features that weir lacks. Clients join them to others, so
// their columns must resolve.
func init() {
	define(826, "pg_default_acl", `oid:oid defaclrole:oid defaclnamespace:oid defaclobjtype:char defaclacl:aclitem[]`, nil)
	define(1417, "pg_foreign_server", `oid:oid srvname:name srvowner:oid srvfdw:oid srvtype:text srvversion:text
		srvacl:aclitem[] srvoptions:text[]`, nil)
	define(2328, "pg_foreign_data_wrapper", `oid:oid fdwname:name fdwowner:oid fdwhandler:oid fdwvalidator:oid
		fdwacl:aclitem[] fdwoptions:text[]`, nil)
	define(2611, "pg_inherits", `inhrelid:oid inhparent:oid inhseqno:int4 inhdetachpending:bool`, nil)
	define(2620, "pg_trigger", `oid:oid tgrelid:oid tgparentid:oid tgname:name tgfoid:oid tgtype:int2 tgenabled:char
		tgisinternal:bool tgconstrrelid:oid tgconstrindid:oid tgconstraint:oid tgdeferrable:bool tginitdeferred:bool
		tgnargs:int2 tgattr:int2vector tgargs:bytea tgqual:pg_node_tree tgoldtable:name tgnewtable:name`, nil)
	define(2964, "pg_db_role_setting", `setdatabase:oid setrole:oid setconfig:text[]`, nil)
	define(3079, "pg_extension", `oid:oid extname:name extowner:oid extnamespace:oid extrelocatable:bool
		extversion:text extconfig:oid[] extcondition:text[]`, nil)
	define(3118, "pg_foreign_table", `ftrelid:oid ftserver:oid ftoptions:text[]`, nil)
	define(3350, "pg_partitioned_table", `partrelid:oid partstrat:char partnatts:int2 partdefid:oid
		partattrs:int2vector partclass:oidvector partcollation:oidvector partexprs:pg_node_tree`, nil)
	define(3381, "pg_statistic_ext", `oid:oid stxrelid:oid stxname:name stxnamespace:oid stxowner:oid
		stxkeys:int2vector stxstattarget:int2 stxkind:char[] stxexprs:pg_node_tree`, nil)
	define(3466, "pg_event_trigger", `oid:oid evtname:name evtevent:name evtowner:oid evtfoid:oid evtenabled:char
		evttags:text[]`, nil)
	define(3501, "pg_enum", `oid:oid enumtypid:oid enumsortorder:float4 enumlabel:name`, nil)
	define(3541, "pg_range", `rngtypid:oid rngsubtype:oid rngmultitypid:oid rngcollation:oid rngsubopc:oid
		rngcanonical:regproc rngsubdiff:regproc`, nil)
	define(6104, "pg_publication", `oid:oid pubname:name pubowner:oid puballtables:bool pubinsert:bool
		pubupdate:bool pubdelete:bool pubtruncate:bool pubviaroot:bool pubgencols:char`, nil)
	define(6106, "pg_publication_rel", `oid:oid prpubid:oid prrelid:oid prqual:pg_node_tree prattrs:int2vector`, nil)
	define(6237, "pg_publication_namespace", `oid:oid pnpubid:oid pnnspid:oid`, nil)
	define(12081, "pg_available_extensions", `name:name default_version:text installed_version:text comment:text`, nil)
	define(13459, "information_schema.referential_constraints", `constraint_catalog:name constraint_schema:name
		constraint_name:name unique_constraint_catalog:name unique_constraint_schema:name unique_constraint_name:name
		match_option:varchar update_rule:varchar delete_rule:varchar`, nil)

	// No object has one of these definitions.
	for _, signature := range []string{
		"pg_get_triggerdef(oid, bool=false) text", "pg_get_partkeydef(oid) text", "pg_get_partition_constraintdef(oid) text",
		"pg_get_statisticsobjdef(oid) text", "pg_get_statisticsobjdef_columns(oid) text", "pg_get_function_sqlbody(oid) text",
	} {
		function(signature, func(*State, *expr.Row) (string, error) { return "", expr.ErrNull })
	}
	function("pg_my_temp_schema() oid", constant(int64(0)))
	function("pg_is_other_temp_schema(oid) bool", constant(int64(0)))
	function("pg_relation_is_publishable(regclass) bool", constant(int64(0)))
	for _, signature := range []string{
		"pg_partition_ancestors(regclass) setof relid regclass",
		"pg_available_extensions() setof name name, default_version text, comment text",
	} {
		family.DefineSet(signature, func(*expr.Row) (expr.Filler, error) {
			return func([]*types.Vector) error { return nil }, nil
		}).Stable()
	}
}

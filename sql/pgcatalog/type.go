package pgcatalog

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/types"
)

const (
	defaultCollation = 100
	cCollation       = 950
	// streamMethod marks a stream in listings, which otherwise show it as a table.
	streamMethod = 15000
)

func init() {
	define(1247, "pg_type", `oid:oid typname:name typnamespace:oid=11 typowner:oid=10 typlen:int2 typbyval:bool
		typtype:char typcategory:char typispreferred:bool typisdefined:bool=t typdelim:char=, typrelid:oid=0
		typsubscript:regproc=0 typelem:oid=0 typarray:oid=0 typinput:regproc=0 typoutput:regproc=0
		typreceive:regproc=0 typsend:regproc=0 typmodin:regproc=0 typmodout:regproc=0 typanalyze:regproc=0
		typalign:char typstorage:char typnotnull:bool=f typbasetype:oid=0 typtypmod:int4=-1 typndims:int4=0
		typcollation:oid typdefaultbin:pg_node_tree typdefault:text typacl:aclitem[]`, typeRows)
	define(2616, "pg_opclass", `oid:oid opcmethod:oid=403 opcname:name opcnamespace:oid=11 opcowner:oid=10
		opcfamily:oid=0 opcintype:oid opcdefault:bool=t opckeytype:oid=0`, operatorClassRows)
	define(3456, "pg_collation", `oid:oid collname:name collnamespace:oid=11 collowner:oid=10 collprovider:char=c
		collisdeterministic:bool=t collencoding:int4=-1 collcollate:text collctype:text colllocale:text
		collicurules:text collversion:text`, fixed(
		row{"oid": defaultCollation, "collname": "default", "collprovider": "d"},
		row{"oid": cCollation, "collname": "C", "collcollate": "C", "collctype": "C"},
		row{"oid": 951, "collname": "POSIX", "collcollate": "POSIX", "collctype": "POSIX"},
	))
	define(2601, "pg_am", `oid:oid amname:name amhandler:regproc=0 amtype:char`, fixed(
		row{"oid": heapMethod, "amname": "heap", "amtype": "t"},
		row{"oid": btreeMethod, "amname": "btree", "amtype": "i"},
		row{"oid": streamMethod, "amname": "stream", "amtype": "t"},
	))
}

// arrayInput is the OID of array_in. JDBC tells an array type by it.
const arrayInput catalog.ID = 750

func typeRows(_ *State, emit func(row)) {
	for _, t := range types.All() {
		r := row{
			"oid": t.OID(), "typname": t.InternalName(), "typlen": t.Size(), "typbyval": passedByValue(t),
			"typtype": pick(t.Category() == 'P' || t.Category() == 'X', "p", "b"), "typcategory": string(t.Category()),
			"typispreferred": isPreferred(t), "typalign": alignment(t), "typstorage": storageStrategy(t), "typcollation": collation(t),
		}
		if t.IsList() {
			r["typelem"] = t.Element().OID()
		}
		if t.Array {
			r["typinput"] = arrayInput
		} else {
			r["typarray"] = t.Kind.ArrayType().OID()
		}
		emit(r)
	}
}

// operatorClassRows gives each type its one ordering, under the type's own OID.
func operatorClassRows(_ *State, emit func(row)) {
	for _, t := range types.All() {
		if t.Category() != 'P' && t.Category() != 'X' && t.Kind != types.JSON {
			emit(row{"oid": t.OID(), "opcname": t.InternalName() + "_ops", "opcintype": t.OID()})
		}
	}
}

func isPreferred(t types.Type) bool {
	return t.Is(types.Bool) || t.Is(types.Text) || t.Is(types.Float8) || t.Is(types.OID) || t.Is(types.Timestamptz) || t.Is(types.Interval)
}

func passedByValue(t types.Type) bool { return t.Size() > 0 && t.Size() <= 8 }

func alignment(t types.Type) string {
	switch size := t.Kind.Type().Size(); {
	case size == 8 || t.Kind == types.Interval || t.Kind == types.Record || t.Kind == types.ACLItem:
		return "d"
	case t.Size() == -1 || size == 4:
		return "i"
	case size == 2:
		return "s"
	default:
		return "c"
	}
}

func storageStrategy(t types.Type) string {
	switch {
	case t.Is(types.Numeric):
		return "m"
	case t.Size() == -1 && !t.Is(types.Int2Vector) && !t.Is(types.OIDVector):
		return "x"
	default:
		return "p"
	}
}

func collation(t types.Type) int64 {
	switch t.Kind {
	case types.Text, types.Varchar, types.Char, types.NodeTree:
		return defaultCollation
	case types.Name:
		return cCollation
	default:
		return 0
	}
}

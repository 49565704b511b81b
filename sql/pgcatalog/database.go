package pgcatalog

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
)

// encoding is the one character set, and encodingNumber its number in PostgreSQL.
const encoding, encodingNumber = "UTF8", 6

func init() {
	// daticulocale is the name by which psql 15 asks for datlocale.
	define(1262, "pg_database", `oid:oid datname:name datdba:oid=10 encoding:int4 datlocprovider:char=c
		datistemplate:bool=f datallowconn:bool=t dathasloginevt:bool=f datconnlimit:int4=-1 datfrozenxid:xid=0
		datminmxid:xid=0 dattablespace:oid=1663 datcollate:text=C datctype:text=C datlocale:text daticurules:text
		datcollversion:text datacl:aclitem[] daticulocale:text`, databaseRows)
	define(1213, "pg_tablespace", `oid:oid spcname:name spcowner:oid=10 spcacl:aclitem[] spcoptions:text[]`,
		fixed(row{"oid": 1663, "spcname": "pg_default"}))

	function("current_database() name", constant(catalog.DatabaseName))
	function("current_catalog() name", constant(catalog.DatabaseName))
	function("getdatabaseencoding() name", constant(encoding))
	function("pg_client_encoding() name", constant(encoding))
	function("pg_tablespace_location(oid) text", constant(""))
	function("pg_encoding_to_char(int4) name", func(_ *State, r *expr.Row) (string, error) {
		return pick(r.Int(0) == encodingNumber, encoding, ""), nil
	})
}

func checkDatabase(name string) error {
	if name != catalog.DatabaseName {
		return sql.Errorf(sql.InvalidCatalogName, `database "%s" does not exist`, name)
	}
	return nil
}

func databaseRows(s *State, emit func(row)) {
	emit(row{"oid": catalog.DatabaseID, "datname": catalog.DatabaseName, "encoding": encodingNumber, "datacl": s.aclItems(s.Catalog.Database().Grants)})
}

package pgcatalog

import (
	"strings"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/procedure"
	"github.com/weirdb/weir/sql/types"
)

// sqlLanguage is PostgreSQL's OID for the language of procedures.
const sqlLanguage = 14

// procedureRows are the rows of pg_proc for stored procedures.
func procedureRows(s *State, emit func(row)) {
	for p := range s.Catalog.Procedures() {
		var arguments []uint32
		for _, t := range s.procedureParams(p) {
			arguments = append(arguments, t.OID())
		}
		var body []string
		for _, statement := range p.Body {
			body = append(body, statement.SQL+";")
		}
		emit(row{
			"oid": p.ID, "proname": p.Name, "pronamespace": p.Schema, "proowner": p.Owner, "prolang": sqlLanguage, "prokind": "p",
			"prosecdef": true, "proisstrict": false, "proretset": false, "provolatile": "v", "proparallel": "u",
			"pronargs": min(len(arguments), 1<<15-1), "pronargdefaults": 0, "prorettype": types.Void.Type().OID(), "proargtypes": arguments,
			"prosrc": strings.Join(body, "\n"), "proacl": s.aclItems(p.Grants),
		})
	}
}

func (s *State) procedureParams(p *catalog.Procedure) []types.Type {
	// A change of definitions that would make this fail is refused.
	params, _ := procedure.Params(p, s.Catalog, &types.Format{ExtraFloatDigits: 1, Names: s})
	return params
}

// procedureArguments answers as pg_get_function_arguments does.
func (s *State) procedureArguments(p *catalog.Procedure) string {
	var list []string
	for _, t := range s.procedureParams(p) {
		list = append(list, "IN "+t.String())
	}
	return strings.Join(list, ", ")
}

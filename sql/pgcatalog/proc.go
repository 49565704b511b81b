package pgcatalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/aggregate"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	define(1255, "pg_proc", `oid:oid proname:name pronamespace:oid=11 proowner:oid=10 prolang:oid=12 procost:float4=1
		prorows:float4=0 provariadic:oid=0 prosupport:regproc=0 prokind:char prosecdef:bool=f proleakproof:bool=f
		proisstrict:bool proretset:bool provolatile:char proparallel:char=s pronargs:int2 pronargdefaults:int2
		prorettype:oid proargtypes:oidvector proallargtypes:oid[] proargmodes:char[] proargnames:text[]
		proargdefaults:pg_node_tree protrftypes:oid[] prosrc:text probin:text prosqlbody:pg_node_tree
		proconfig:text[] proacl:aclitem[]`, procRows)
	define(2612, "pg_language", `oid:oid lanname:name lanowner:oid=10 lanispl:bool=f lanpltrusted:bool=f
		lanplcallfoid:oid=0 laninline:oid=0 lanvalidator:oid=0 lanacl:aclitem[]`, fixed(row{"oid": 12, "lanname": "internal"}, row{"oid": sqlLanguage, "lanname": "sql", "lanpltrusted": true}))

	describe := func(name string, text func(*expr.Function) string) {
		function(name+"(oid) text", func(s *State, r *expr.Row) (string, error) {
			if p := s.Catalog.Procedure(id(r)); p != nil && name != "pg_get_function_result" {
				return s.procedureArguments(p), nil
			}
			if f := functionWith(id(r)); f != nil {
				return text(f), nil
			}
			return "", expr.ErrNull
		})
	}
	describe("pg_get_function_arguments", argumentsText)
	describe("pg_get_function_identity_arguments", argumentsText)
	describe("pg_get_function_result", resultText)
}

// firstFunction is the OID of the first of procs. The numbers change between releases.
const firstFunction catalog.ID = 4000

// procs lists the functions and aggregates by name, once all packages have registered theirs.
var procs = sync.OnceValue(func() []*expr.Function {
	list := slices.DeleteFunc(expr.Functions(), func(f *expr.Function) bool { return f.IsOperator() })
	for _, signature := range aggregate.Signatures() {
		list = append(list, &expr.Function{Signature: signature, TakesNulls: true})
	}
	slices.SortStableFunc(list, func(a, b *expr.Function) int { return strings.Compare(a.Name, b.Name) })
	return list
})

func functionWith(id catalog.ID) *expr.Function {
	if id < firstFunction || int(id-firstFunction) >= len(procs()) {
		return nil
	}
	return procs()[id-firstFunction]
}

func functionName(id catalog.ID) (string, bool) {
	if f := functionWith(id); f != nil {
		return parser.QuoteIdent(f.Name), true
	}
	return "array_in", id == arrayInput
}

func findFunction(schema, name string) (catalog.ID, error) {
	at := slices.IndexFunc(procs(), func(f *expr.Function) bool { return f.Name == name })
	switch inCatalog := schema == "" || schema == "pg_catalog"; {
	case inCatalog && name == "array_in":
		return arrayInput, nil
	case !inCatalog || at < 0:
		return 0, sql.Errorf(sql.UndefinedFunction, `function "%s" does not exist`, name)
	case at+1 < len(procs()) && procs()[at+1].Name == name:
		return 0, sql.Errorf(sql.AmbiguousFunction, `more than one function named "%s"`, name)
	}
	return firstFunction + catalog.ID(at), nil
}

func procRows(s *State, emit func(row)) {
	defer procedureRows(s, emit)
	for i, f := range procs() {
		var arguments []uint32
		defaults := 0
		for _, param := range f.Params {
			arguments = append(arguments, slotOID(param))
			defaults += int(types.BoolInt(param.Optional))
		}
		r := row{
			"oid": firstFunction + catalog.ID(i), "proname": f.Name, "prosrc": f.Name, "proisstrict": !f.TakesNulls,
			"proretset": f.Set, "provolatile": volatilities[f.Volatility], "pronargs": len(f.Params),
			"pronargdefaults": defaults, "prorettype": slotOID(f.Result), "proargtypes": arguments,
			"prokind": pick(aggregate.Is(f.Name), "a", "f"),
		}
		if f.Variadic {
			r["provariadic"] = arguments[len(arguments)-1]
		}
		emit(r)
	}
}

var volatilities = map[expr.Volatility]string{expr.Immutable: "i", expr.Zoned: "s", expr.Stable: "s", expr.Volatile: "v"}

// pseudoTypes have no values, but appear in signatures or in clients' queries of pg_proc.
var pseudoTypes = map[string]uint32{
	"any": 2276, "anyarray": 2277, "trigger": 2279, "anyelement": 2283, "anynonarray": 2776,
	"event_trigger": 3838, "anycompatible": 5077, "anycompatiblearray": 5078,
}

func pseudoTypeName(oid uint32) (string, bool) {
	for name, number := range pseudoTypes {
		if number == oid {
			return parser.QuoteIdent(name), true
		}
	}
	return "", false
}

func slotOID(slot expr.Slot) uint32 {
	if slot.Pattern == expr.Concrete {
		return slot.Type.OID()
	}
	return pseudoTypes[expr.Slot{Pattern: slot.Pattern}.String()]
}

func argumentsText(f *expr.Function) string {
	var list []string
	for i, param := range f.Params {
		variadic := f.Variadic && i == len(f.Params)-1
		list = append(list, pick(variadic, "VARIADIC ", "")+strings.Replace(param.String(), " = ", " DEFAULT ", 1))
	}
	for _, column := range f.Columns {
		list = append(list, "OUT "+column.String())
	}
	return strings.Join(list, ", ")
}

func resultText(f *expr.Function) string { return pick(f.Set, "SETOF ", "") + f.Result.String() }

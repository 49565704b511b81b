package pgcatalog

import (
	"regexp"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	for _, kind := range []types.Kind{types.RegClass, types.RegType, types.RegProc, types.RegNamespace, types.RegRole} {
		function("to_"+kind.String()+"(text) "+kind.String(), func(s *State, r *expr.Row) (int64, error) {
			oid, err := s.OIDOf(kind, r.Text(0))
			if err != nil && sql.AsError(err).Code != sql.SyntaxError && sql.AsError(err).Code != sql.InsufficientPrivilege {
				err = expr.ErrNull
			}
			return int64(oid), err
		})
	}
}

// NameOf implements types.Names.
func (s *State) NameOf(kind types.Kind, oid uint32) (string, bool) {
	switch id := catalog.ID(oid); kind {
	case types.RegClass:
		if relation, index := s.class(id); relation != nil {
			return s.shortName(relation, className(relation, index)), true
		}
	case types.RegType:
		if t, found := types.FromOID(oid); found {
			return t.String(), true
		}
		return pseudoTypeName(oid)
	case types.RegNamespace:
		if schema := s.Catalog.Schema(id); schema != nil {
			return parser.QuoteIdent(schema.Name), true
		}
	case types.RegRole:
		if role := s.Catalog.Role(id); role != nil {
			return parser.QuoteIdent(role.Name), true
		}
	default:
		return functionName(id)
	}
	return "", false
}

// OIDOf implements types.Names.
func (s *State) OIDOf(kind types.Kind, text string) (uint32, error) {
	if kind == types.RegType {
		return typeOID(text)
	}
	schema, name, err := splitName(text)
	if err != nil {
		return 0, err
	}
	id, err := s.find(kind, schema, name)
	return uint32(id), err
}

func (s *State) find(kind types.Kind, schema, name string) (catalog.ID, error) {
	switch {
	case kind == types.RegClass:
		return s.findClass(schema, name)
	case kind == types.RegProc:
		return findFunction(schema, name)
	case schema != "":
		return 0, errNameSyntax
	case kind == types.RegNamespace:
		found, err := s.scope().Schema(name)
		if err != nil {
			return 0, err
		}
		return found.ID, nil
	}
	if role := s.Catalog.RoleNamed(name); role != nil {
		return role.ID, nil
	}
	return 0, sql.Errorf(sql.UndefinedObject, `role "%s" does not exist`, name)
}

func (s *State) findClass(schema, name string) (catalog.ID, error) {
	scope := s.scope()
	if _, index := scope.Find(schema, name); index != nil && scope.Denied(schema) == nil {
		return index.ID, nil
	}
	found, err := scope.Resolve(schema, name)
	if err != nil {
		return 0, err
	}
	return found.Relation.ID, nil
}

func typeOID(text string) (uint32, error) {
	name, err := parser.ParseType(text)
	var t types.Type
	if err == nil {
		if oid, found := pseudoTypes[name.Name]; found {
			return oid, nil
		}
		t, err = plan.ResolveType(name)
	}
	if err != nil {
		// The position is within the value, not within the statement.
		unplaced := *sql.AsError(err)
		unplaced.Position = 0
		return 0, &unplaced
	}
	return t.OID(), nil
}

var (
	errNameSyntax = sql.Errorf(sql.InvalidName, "invalid name syntax")
	// namePart matches a quoted or a bare name, and the dot after it if there is one.
	namePart = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")+)"|([^\s."][^\s.]*))\s*(\.?)`)
)

// splitName reads a dotted name as a value spells it. Unlike in a statement, any
// word will do without quotes.
func splitName(text string) (schema, name string, err error) {
	var parts []string
	for rest, more := text, true; more || rest != ""; {
		match := namePart.FindStringSubmatch(rest)
		if match == nil || !more {
			return "", "", errNameSyntax
		}
		part := strings.ReplaceAll(match[1], `""`, `"`) + strings.Map(lowerASCII, match[2])
		parts, rest, more = append(parts, types.Clip(part, sql.MaxNameBytes)), rest[len(match[0]):], match[3] != ""
	}
	switch {
	case len(parts) == 1:
		return "", parts[0], nil
	case len(parts) > 3:
		return "", "", sql.Errorf(sql.SyntaxError, "improper relation name (too many dotted names): %s", strings.Join(parts, "."))
	case len(parts) == 3 && parts[0] != catalog.DatabaseName:
		return "", "", sql.Errorf(sql.FeatureNotSupported, `cross-database references are not implemented: "%s"`, strings.Join(parts, "."))
	}
	return parts[len(parts)-2], parts[len(parts)-1], nil
}

func lowerASCII(r rune) rune { return pick('A' <= r && r <= 'Z', r+'a'-'A', r) }

package ast

// ColumnName returns the name that PostgreSQL gives to a result column that
// computes e and has no alias.
func ColumnName(e Expr) string {
	name, _ := columnName(e)
	return name
}

// columnName also reports whether the name is firm. One that is not gives way
// to that of a cast or CASE around it.
func columnName(e Expr) (name string, firm bool) {
	switch e := e.(type) {
	case *ColumnRef:
		return e.Name, true
	case *Star:
		return e.Relation, true
	case *Call:
		return e.Name, true
	case *Array:
		return "array", true
	case *Row:
		return "row", true
	case *Subquery:
		return subqueryName(e), true
	case *Field:
		if !e.Star {
			return e.Name, true
		}
		return columnName(e.Arg)
	case *Subscript:
		return columnName(e.Arg)
	case *Slice:
		return columnName(e.Arg)
	case *Collate:
		return columnName(e.Arg)
	case *Cast:
		return firmNameOr(e.Arg, e.Type.Name)
	case *Case:
		return firmNameOr(e.Else, "case")
	}
	return "?column?", false
}

func firmNameOr(e Expr, fallback string) (name string, firm bool) {
	if name, firm := columnName(e); firm {
		return name, true
	}
	return fallback, false
}

func subqueryName(e *Subquery) string {
	switch e.Kind {
	case ExistsSubquery:
		return "exists"
	case ArraySubquery:
		return "array"
	}
	for body := e.Query.Body; ; {
		switch b := body.(type) {
		case *SetOperation:
			body = b.Left.Body
			continue
		case *Values:
			return "column1"
		case *SelectCore:
			if len(b.Targets) > 0 {
				return targetName(b.Targets[0])
			}
		}
		return "?column?"
	}
}

func targetName(target Target) string {
	if target.Alias != "" {
		return target.Alias
	}
	if _, expands := target.Expr.(*Star); expands {
		return "?column?"
	}
	return ColumnName(target.Expr)
}

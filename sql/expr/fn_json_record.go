package expr

import (
	"fmt"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr/rawjson"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	undefined := func(*Row) (Filler, error) {
		return nil, sql.Errorf(sql.FeatureNotSupported, "function returning record called in context that cannot accept type record").
			WithHint("Call it in FROM, with a column definition list.")
	}
	for _, t := range []string{"json", "jsonb"} {
		for _, name := range []string{"_to_record", "_to_recordset"} {
			jsonFunctions.DefineSet(t+name+"("+t+") setof record", undefined).Stable().WithNulls().needsColumns = true
		}
	}
}

// NeedsColumns reports whether e calls a function whose columns the query must define.
func NeedsColumns(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Func.needsColumns
}

// WithColumns returns e, which NeedsColumns, as a call that yields the given ones.
func WithColumns(e Expr, columns []types.Column) Expr {
	call := *e.(*Call)
	f := *call.Func
	f.needsColumns, f.variant, f.Generator = false, fmt.Sprint(columns), jsonRecords(f.Name, columns)
	for _, column := range columns {
		f.Columns = append(f.Columns, Slot{Name: column.Name, Type: column.Type})
	}
	call.Func = &f
	return &call
}

// jsonRecords makes a row of an object, or for a "set" function of each in an array.
func jsonRecords(function string, columns []types.Column) Generator {
	return func(r *Row) (Filler, error) {
		var objects []string
		switch isSet := strings.HasSuffix(function, "set"); {
		case r.IsNull(0) && isSet:
		case r.IsNull(0):
			objects = []string{"{}"}
		case !isSet:
			objects = []string{r.Text(0)}
		case rawjson.Kind(r.Text(0)) != types.JSONArray:
			return nil, invalidParameter("cannot call %s on a non-array", function)
		default:
			for _, element := range rawjson.Items(r.Text(0)) {
				objects = append(objects, element)
			}
		}
		return func(out []*types.Vector) error {
			for ; len(objects) > 0 && out[0].Len() < types.BatchRows; objects = objects[1:] {
				if rawjson.Kind(objects[0]) != types.JSONObject {
					return invalidParameter("cannot make a row of a non-object in %s", function)
				}
				for i, column := range columns {
					value, err := rawjson.Field(objects[0], column.Name, r.isJSONB())
					if err == nil {
						err = appendFromJSON(out[i], value, &r.Env.Format)
					}
					if err != nil {
						return err
					}
				}
			}
			return nil
		}, nil
	}
}

// appendFromJSON reads a JSON value, or "" for none, as one of out's type.
func appendFromJSON(out *types.Vector, value string, format *types.Format) (err error) {
	switch kind := rawjson.Kind(value); {
	case kind == types.JSONNull:
		out.AppendNull()
		return nil
	case out.Type.Is(types.JSON) || out.Type.Is(types.JSONB):
	case kind == types.JSONString:
		if value, err = rawjson.Unquote(value); err != nil {
			return err
		}
	case out.Type.Array && kind == types.JSONArray:
		elements := types.NewVector(out.Type.Element())
		for _, element := range rawjson.Items(value) {
			if rawjson.Kind(element) == types.JSONArray {
				return sql.Unsupported("an array of more than one dimension")
			}
			if err := appendFromJSON(elements, element, format); err != nil {
				return err
			}
		}
		out.AppendString(types.PackArray(elements))
		return nil
	case out.Type.Array:
		return sql.Errorf(sql.InvalidTextRepresentation, "expected JSON array")
	}
	return out.AppendText(value, format)
}

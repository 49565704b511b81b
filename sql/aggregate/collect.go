package aggregate

import (
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	defineCollector("string_agg(text, text) text", joinStrings)
	defineCollector("string_agg(bytea, bytea) bytea", joinStrings)
	defineCollector("array_agg(anynonarray) anyarray", func(rows *types.Batch, _ *expr.Env) (string, bool, error) {
		return types.PackArray(rows.Columns[0]), true, nil
	})
	defineCollector("json_agg(anyelement) json", jsonArray)
	defineCollector("jsonb_agg(anyelement) jsonb", normalisedJSON(jsonArray))
	defineCollector("json_object_agg(any, any) json", jsonObject)
	defineCollector("jsonb_object_agg(any, any) jsonb", normalisedJSON(jsonbObject))
}

// A collector builds one value from all of a group's rows, NULLs too, and says whether there is one.
type collector func(rows *types.Batch, env *expr.Env) (string, bool, error)

var errTooLarge = sql.Errorf(sql.ProgramLimitExceeded, "the aggregated value is larger than %d MiB", sql.MaxValueBytes>>20)

func defineCollector(signature string, collect collector) {
	define(signature, func(r *request) finisher {
		r.input.nullable = len(r.input.args)
		r.inOrder()
		rowsOf := r.list()
		return func(c *cells, out *types.Vector, env *expr.Env) (err error) {
			for i := 0; i < len(c.entries) && err == nil; i++ {
				found := false
				if rows := rowsOf(c, i); rows != nil && stringBytes(rows) > sql.MaxValueBytes {
					err = errTooLarge
				} else if rows != nil {
					out.Strings[i], found, err = collect(rows, env)
				}
				if !found {
					out.SetNull(i)
				}
			}
			return err
		}
	}).keepsRows = true
}

func stringBytes(rows *types.Batch) (total int) {
	for _, column := range rows.Columns {
		for i, value := range column.Strings {
			if !column.IsNull(i) {
				total += len(value)
			}
		}
	}
	return total
}

func joinStrings(rows *types.Batch, _ *expr.Env) (string, bool, error) {
	values, delimiters := rows.Columns[0], rows.Columns[1]
	var joined []byte
	found := false
	for i, value := range values.Strings {
		if values.IsNull(i) {
			continue
		}
		if found && !delimiters.IsNull(i) {
			joined = append(joined, delimiters.Strings[i]...)
		}
		joined, found = append(joined, value...), true
	}
	return types.Borrow(joined), found, nil
}

func jsonArray(rows *types.Batch, env *expr.Env) (string, bool, error) {
	values := rows.Columns[0]
	text := []byte{'['}
	for i := range rows.Len {
		if i > 0 {
			text = append(text, ", "...)
			if (values.Type.Array || values.Type.Is(types.Record)) && !values.IsNull(i) {
				text = append(text, "\n "...)
			}
		}
		text = expr.AppendJSON(text, values, i, &env.Format)
	}
	return types.Borrow(append(text, ']')), true, nil
}

func jsonObject(rows *types.Batch, env *expr.Env) (_ string, _ bool, err error) {
	members := []byte{'{'}
	for i := 0; i < rows.Len; i++ {
		if members, err = expr.AppendJSONMember(members, rows.Columns[0], i, rows.Columns[1], i, &env.Format); err != nil {
			return "", false, err
		}
	}
	return "{ " + string(members[1:]) + " }", true, nil
}

func jsonbObject(rows *types.Batch, env *expr.Env) (string, bool, error) {
	if slices.Contains(rows.Columns[0].Nulls, true) {
		return "", false, sql.Errorf(sql.InvalidParameterValue, "field name must not be null")
	}
	return jsonObject(rows, env)
}

func normalisedJSON(collect collector) collector {
	return func(rows *types.Batch, env *expr.Env) (string, bool, error) {
		text, _, err := collect(rows, env)
		if err != nil {
			return "", false, err
		}
		value, err := types.ParseJSONB(text)
		return value.String(), true, err
	}
}

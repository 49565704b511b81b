package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/types"
)

const rowName = "ROW"

// NewRow returns ROW(fields). With nil names, the fields are f1, f2 and so on.
func NewRow(fields []Expr, names []string) Expr {
	f := syntax(rowName, stateless(func(args []*types.Vector, out *types.Vector) error {
		return packRecords(names, args, out)
	}), nil).WithNulls()
	// No name has a NUL in it.
	f.variant = strings.Join(names, "\x00")
	return &Call{Func: f, Args: fields, T: types.Record.Type()}
}

// IsRow reports whether e is a row constructor, whose children are its fields.
func IsRow(e Expr) bool {
	call, ok := e.(*Call)
	return ok && call.Func.Name == rowName
}

func packRecords(names []string, fields []*types.Vector, out *types.Vector) error {
	for i := range out.Strings {
		out.Strings[i] = types.PackRecord(names, fields, i)
		if err := checkSize(int64(len(out.Strings[i]))); err != nil {
			return err
		}
	}
	return nil
}

// FieldsOf returns the names and types of the fields of e, if it is a record whose
// fields are known: a row constructor, or a call of a function with several columns.
func FieldsOf(e Expr) (fields []types.Column, ok bool) {
	call, ok := e.(*Call)
	switch {
	case ok && call.Func.Columns != nil:
		return call.Columns(), true
	case !IsRow(e):
		return nil, false
	}
	names := strings.Split(call.Func.variant, "\x00")
	for i, field := range call.Args {
		name := "f" + strconv.Itoa(i+1)
		if call.Func.variant != "" {
			name = names[i]
		}
		fields = append(fields, types.Column{Name: name, Type: field.Type()})
	}
	return fields, true
}

// Field returns (record).name, for a record that FieldsOf knows.
func (t *Typer) Field(record Expr, name string) (Expr, error) {
	if !record.Type().Is(types.Record) {
		return nil, sql.Errorf(sql.WrongObjectType, "column notation .%s applied to type %s, which is not a composite type", name, record.Type().Plain())
	}
	fields, _ := FieldsOf(record)
	i := slices.IndexFunc(fields, func(field types.Column) bool { return field.Name == name })
	switch {
	case i < 0:
		return nil, sql.Errorf(sql.UndefinedColumn, "could not identify column \"%s\" in record data type", name)
	case IsRow(record):
		return record.Children()[i], nil
	}
	return NewField(record, i, fields[i]), nil
}

// NewField returns the field at index of a record that is known to have it.
func NewField(record Expr, index int, field types.Column) Expr {
	f := syntax("."+field.Name, intoRow(func(r *Row, out *types.Vector) error {
		_, fields := types.UnpackRecord(r.Text(0))
		out.Set(r.Index, fields[index], 0)
		return nil
	}), func(args []Expr) string { return "(" + args[0].String() + ")." + field.Name })
	return &Call{Func: f, Args: []Expr{record}, T: field.Type}
}

// pairFields applies pair to the matching fields of two rows.
func pairFields(left, right []Expr, pair func(l, r Expr) (Expr, error)) (terms []Expr, err error) {
	switch {
	case len(left) != len(right):
		return nil, sql.Errorf(sql.SyntaxError, "unequal number of entries in row expressions")
	case len(left) == 0:
		return nil, sql.Errorf(sql.FeatureNotSupported, "cannot compare rows of zero length")
	}
	terms = make([]Expr, len(left))
	for i := 0; i < len(left) && err == nil; i++ {
		terms[i], err = pair(left[i], right[i])
	}
	return terms, err
}

// compareRows compares two row constructors. The first unequal fields decide an ordering.
func (t *Typer) compareRows(op string, left, right []Expr) (Expr, error) {
	by := func(op string) ([]Expr, error) {
		return pairFields(left, right, func(l, r Expr) (Expr, error) { return t.Call(op, []Expr{l, r}) })
	}
	terms, err := by(op)
	switch {
	case err != nil:
		return nil, err
	case !terms[0].Type().Is(types.Bool):
		return nil, sql.Errorf(sql.DatatypeMismatch, "row comparison operator must yield type boolean, not type %s", terms[0].Type())
	case outcomes[op] == 0:
		return nil, sql.Errorf(sql.FeatureNotSupported, "could not determine interpretation of row comparison operator %s", op)
	case op == "=" || op == "<>":
		return newLogic(op == "<>", terms), nil
	}
	var arms []Expr
	for _, term := range terms[:len(terms)-1] {
		unequal, err := t.Call("<>", term.Children())
		if err != nil {
			return nil, err
		}
		arms = append(arms, Or(unequal, IsNull(unequal, false)), term)
	}
	return &Case{Args: append(arms, terms[len(terms)-1]), T: types.Bool.Type()}, nil
}

// LeadingComparison returns the comparison of the first fields if e orders two
// rows, and otherwise nil. Where e is true, so is that, or those fields are equal.
func LeadingComparison(e Expr) Expr {
	choice, ok := e.(*Case)
	if !ok || len(choice.Args) < 3 {
		return nil
	}
	decides, ok := choice.Args[0].(*Logic)
	if !ok {
		return nil
	}
	unequal, first := decides.Args[0], choice.Args[1]
	if op, _, _, _ := AsComparison(unequal); op == "<>" && Equal(decides, Or(unequal, IsNull(unequal, false))) &&
		slices.EqualFunc(unequal.Children(), first.Children(), Equal) {
		return first
	}
	return nil
}

// testFields sets results to whether all the fields of each record are NULL, or
// all are not. It leaves the results for NULL records alone.
func testFields(records *types.Vector, null bool, results []int64) {
	for i, record := range records.Strings {
		if !records.IsNull(i) {
			_, fields := types.UnpackRecord(record)
			results[i] = types.BoolInt(!slices.ContainsFunc(fields, func(v *types.Vector) bool { return v.IsNull(0) != null }))
		}
	}
}

// checkComparable fails unless value i of a and of b, arrays or records, can be compared.
func checkComparable(a, b *types.Vector, i int) error {
	if !IsOrdered(a.Type) {
		return noEquality(a.Type)
	}
	if !a.Type.Is(types.Record) || a.IsNull(i) || b.IsNull(i) {
		return nil
	}
	_, left := types.UnpackRecord(a.Strings[i])
	_, right := types.UnpackRecord(b.Strings[i])
	for k := range min(len(left), len(right)) {
		if left[k].Type != right[k].Type {
			return sql.Errorf(sql.DatatypeMismatch, "cannot compare dissimilar column types %s and %s at record column %d", left[k].Type, right[k].Type, k+1)
		}
		if err := checkComparable(left[k], right[k], 0); err != nil {
			return err
		}
	}
	if len(left) != len(right) {
		return sql.Errorf(sql.DatatypeMismatch, "cannot compare record types with different numbers of columns")
	}
	return nil
}

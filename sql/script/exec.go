package script

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/weirdb/weir/sql"
)

var (
	procedureName = regexp.MustCompile(`^[\pL_][\pL\pN_$]*(\.[\pL_][\pL\pN_$]*){0,2}$`)
	integer       = regexp.MustCompile(`^-?\d+$`)
)

// callOf returns the CALL that an exec directive stands for. CALL reads a constant
// in the type of its parameter, so only an integer, which may count microseconds, goes unquoted.
func callOf(directive string) (string, error) {
	list, err := arguments(directive)
	switch {
	case err != nil:
		return "", err
	case len(list) == 0:
		return "", errors.New("exec needs the name of a procedure")
	case strings.HasPrefix(list[0].text, "@"):
		return "", sql.Unsupported("Volt's system procedure %s", list[0].text).WithHint("Read weir_streams, weir_views and weir_exports, or /metrics.")
	case !procedureName.MatchString(list[0].text):
		return "", fmt.Errorf("%q is not the name of a procedure: write exec NAME and the arguments, with no parentheses", list[0].text)
	}
	values := make([]string, len(list)-1)
	for i, arg := range list[1:] {
		if values[i] = arg.text; arg.quoted || !strings.EqualFold(arg.text, "null") && !integer.MatchString(arg.text) {
			values[i] = "'" + strings.ReplaceAll(arg.text, "'", "''") + "'"
		}
	}
	return "CALL " + list[0].text + "(" + strings.Join(values, ", ") + ")", nil
}

package aggregate

import (
	"strings"

	"github.com/weirdb/weir/sql/expr"
)

func init() {
	define("countif(bool) int8", onCondition(buildCount))
}

// defineWithCondition is defineEach, and also defines the form that ends in "if" and takes a condition.
func defineWithCondition(typeNames, signature string, build func(*request) finisher) {
	defineEach(typeNames, signature, build)
	defineEach(typeNames, strings.Replace(signature, "($)", "if($, bool)", 1), onCondition(build))
}

// onCondition makes the last argument a FILTER, so both forms share their
// states. It stays an argument too for DISTINCT, which may have no other.
func onCondition(build func(*request) finisher) func(*request) finisher {
	return func(r *request) finisher {
		last := len(r.input.args) - 1
		r.input.filter = expr.And(r.input.filter, r.input.args[last])
		if !r.input.distinct {
			r.input.args = r.input.args[:last]
		}
		return build(r)
	}
}

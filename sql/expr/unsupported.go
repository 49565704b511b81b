package expr

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
)

// missing lists PostgreSQL's everyday functions that weir lacks, so that they are
// refused by name rather than reported as misspelt.
var missing = strings.Fields(`
	jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first @? @@
	json_populate_record json_populate_recordset json_to_record json_to_recordset
	jsonb_populate_record jsonb_populate_recordset jsonb_to_record jsonb_to_recordset
	to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_rank ts_headline
	int4range int8range numrange daterange tsrange tstzrange xpath xmlconcat
	normalize is_normalized unistr to_ascii convert current_time setseed`)

func refuseMissing(name string) error {
	switch {
	case registry[name] != nil || !slices.Contains(missing, name):
		return nil
	case isOperator(name):
		return sql.Unsupported("the operator %s", name)
	}
	return sql.Unsupported("the function %s", name)
}

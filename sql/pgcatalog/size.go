package pgcatalog

import (
	"fmt"
	"math/big"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

func init() {
	function("pg_relation_size(regclass) int8", classSize(true, false))
	function("pg_table_size(regclass) int8", classSize(true, false))
	function("pg_indexes_size(regclass) int8", classSize(false, true))
	function("pg_total_relation_size(regclass) int8", classSize(true, true))
	function("pg_database_size(name) int8", func(s *State, r *expr.Row) (int64, error) {
		return s.size(s.Catalog.StorageIDs()...), checkDatabase(r.Text(0))
	})
	function("pg_database_size(oid) int8", func(s *State, r *expr.Row) (int64, error) {
		if id(r) != catalog.DatabaseID {
			return 0, sql.Errorf(sql.UndefinedObject, "database with OID %d does not exist", id(r))
		}
		return s.size(s.Catalog.StorageIDs()...), nil
	})
	family.Define("pg_size_pretty(int8) text", expr.Fn1(func(bytes int64) string { return prettySize(big.NewInt(bytes)) }))
	family.Define("pg_size_pretty(numeric) text", expr.Fn1(func(bytes types.Decimal) string {
		exact, ok := new(big.Rat).SetString(bytes.String())
		if !ok || new(big.Rat).Abs(exact).Cmp(big.NewRat(prettyLimit, 1)) < 0 {
			return bytes.String() + " bytes"
		}
		return prettySize(new(big.Int).Quo(exact.Num(), exact.Denom()))
	}))
}

// classSize measures a relation or index itself, its indexes, or both.
func classSize(own, indexes bool) func(*State, *expr.Row) (int64, error) {
	return func(s *State, r *expr.Row) (bytes int64, err error) {
		relation, index := s.class(id(r))
		switch {
		case relation == nil || s.hidesCounts(relation):
			return 0, expr.ErrNull
		case index != nil:
			return pick(own, s.size(index.Storage), 0), nil
		case own:
			bytes = s.size(relation.Storage)
		}
		for _, index := range pick(indexes, relation.Indexes, nil) {
			bytes += s.size(index.Storage)
		}
		return bytes, nil
	}
}

func (s *State) size(storage ...catalog.ID) (bytes int64) {
	for _, id := range storage {
		if id != 0 {
			bytes += s.Engine.Size(id)
		}
	}
	return bytes
}

// prettyLimit is the count from which a size is shown in the next unit.
const prettyLimit = 10 * 1024

// prettySize rounds half away from zero, to the first unit in which it is below the limit.
func prettySize(bytes *big.Int) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB", "PB"}
	size := new(big.Int).Abs(bytes)
	count, unit := new(big.Int).Set(size), 0
	for count.Cmp(big.NewInt(prettyLimit)) >= 0 && unit < len(units)-1 {
		unit++
		halves := count.Rsh(size, uint(10*unit-1))
		count.Rsh(halves.Add(halves, big.NewInt(1)), 1)
	}
	return fmt.Sprintf("%s%d %s", pick(bytes.Sign() < 0, "-", ""), count, units[unit])
}

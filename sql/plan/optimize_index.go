package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
)

// A path is a way to find a relation's rows by the values of some columns.
type path struct {
	// index is nil for the hash table of a view's groups, which needs every key.
	index   *catalog.Index
	columns []Var
}

func (s *Scan) paths() (paths []path) {
	if s.groupKeys > 0 {
		return append([]path{{columns: s.all[:s.groupKeys]}}, s.viewIndexes...)
	}
	if s.Relation.Kind != catalog.Table {
		return nil
	}
	for _, index := range s.Relation.Indexes {
		p := path{index: index}
		for _, position := range s.Relation.Positions(index.Columns) {
			p.columns = append(p.columns, s.all[position])
		}
		paths = append(paths, p)
	}
	return paths
}

// findsOne reports whether n keys are enough to find at most one row.
func (p path) findsOne(n int) bool { return n == len(p.columns) && (p.index == nil || p.index.Unique) }

// rank says how narrow a read with n keys and some bounds is. Zero is useless.
func (p path) rank(n, bounds int) int {
	rank := 8*n + 2*bounds
	switch {
	case p.findsOne(n):
		rank = 1 << 20
	case p.index == nil || rank == 0:
		return 0
	}
	// The rows are stored in the order of the primary key, so it needs no second read.
	if p.index != nil && p.index.Primary {
		rank++
	}
	return rank
}

// An access is a path with the values that conditions give for it.
type access struct {
	keys      []Key
	low, high *Bound
	// exact lists the conditions that every row found is known to meet.
	exact []expr.Expr
}

// chooseIndex narrows scan by conditions, and returns those still to be tested.
func chooseIndex(scan *Scan, conditions []expr.Expr) []expr.Expr {
	if len(conditions) == 0 {
		return nil
	}
	scan.conditions = conditions
	var best access
	most := 0
	for _, p := range scan.paths() {
		a := scan.match(p, conditions)
		bounds := 0
		for _, bound := range [...]*Bound{a.low, a.high} {
			if bound != nil {
				bounds++
			}
		}
		// Half of a table is read faster by a scan than through a second index.
		if len(a.keys) == 0 && bounds == 1 && (p.index == nil || !p.index.Primary) {
			continue
		}
		if rank := p.rank(len(a.keys), bounds); rank > most {
			best, most = a, rank
			scan.Index, scan.unique = p.index, p.findsOne(len(a.keys))
		}
	}
	scan.Keys, scan.Low, scan.High = best.keys, best.low, best.high
	_, rest := partition(conditions, func(e expr.Expr) bool { return slices.Contains(best.exact, e) })
	return rest
}

func (s *Scan) match(p path, conditions []expr.Expr) (a access) {
	for _, column := range p.columns {
		hasList := slices.ContainsFunc(a.keys, Key.isList)
		var best Key
		var source expr.Expr
		for _, condition := range conditions {
			if key, ok := s.keyFrom(condition, column); ok && (!key.isList() || !hasList && source == nil) {
				best, source = key, condition
			}
		}
		if source == nil {
			s.matchRange(&a, column, conditions)
			break
		}
		a.keys, a.exact = append(a.keys, best), append(a.exact, source)
	}
	return a
}

func (k Key) isList() bool { return k.Array || len(k.Values) > 1 }

// compared returns e as `column operator value`, where value is known before the scan.
func (s *Scan) compared(e expr.Expr, column Var) (operator string, value expr.Expr) {
	operator, left, right, ok := expr.AsComparison(e)
	switch {
	case ok && s.pairs(left, column, right):
		return operator, right
	case ok && s.pairs(right, column, left):
		return mirrored[operator], left
	}
	return "", nil
}

var mirrored = map[string]string{"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

func (s *Scan) pairs(side expr.Expr, column Var, value expr.Expr) bool {
	read := asColumn(side)
	return read != nil && read.Index == column.ID && !readsAny(value, s.Columns)
}

// keyFrom returns the values that a condition allows for column.
func (s *Scan) keyFrom(e expr.Expr, column Var) (key Key, ok bool) {
	terms := []expr.Expr{e}
	switch e := e.(type) {
	case *expr.Quantified:
		return Key{Values: []expr.Expr{e.Array}, Array: true}, e.IsMembership() && s.pairs(e.Left, column, e.Array)
	case *expr.Logic:
		if e.Or {
			terms = e.Args
		}
	}
	for _, term := range terms {
		operator, value := s.compared(term, column)
		if operator != "=" {
			return Key{}, false
		}
		key.Values = append(key.Values, value)
	}
	return key, true
}

// matchRange leaves its conditions to be tested too, so that a join may read the
// scan by another index.
func (s *Scan) matchRange(a *access, column Var, conditions []expr.Expr) {
	for _, condition := range conditions {
		switch operator, value := s.bounded(condition, column); {
		case a.low == nil && (operator == ">" || operator == ">="):
			a.low = &Bound{value, operator == ">="}
		case a.high == nil && (operator == "<" || operator == "<="):
			a.high = &Bound{value, operator == "<="}
		}
	}
}

// bounded is compared, but also sees the bound on the first column in the two
// ways to ask for a next page: (a, b) > (x, y), and a > x OR a = x AND b > y.
func (s *Scan) bounded(e expr.Expr, column Var) (operator string, value expr.Expr) {
	if first := expr.LeadingComparison(e); first != nil {
		operator, value = s.compared(first, column)
		return orEqual[operator], value
	}
	or, ok := e.(*expr.Logic)
	if !ok || !or.Or {
		return s.compared(e, column)
	}
	operator, value = s.compared(or.Args[0], column)
	isWithin := func(term expr.Expr) bool {
		op, other := s.compared(term, column)
		return (op == "=" || op == operator) && expr.Equal(other, value)
	}
	for _, arm := range or.Args[1:] {
		if value == nil || !slices.ContainsFunc(expr.Conjuncts(arm), isWithin) {
			return "", nil
		}
	}
	return orEqual[operator], value
}

var orEqual = map[string]string{"<": "<=", "<=": "<=", ">": ">=", ">=": ">="}

// scanUnder returns the scan whose rows node only filters and extends, or nil,
// and the ID of its column for each of values, or -1.
func scanUnder(node Node, values []expr.Expr) (*Scan, []int) {
	values = slices.Clone(values)
	for {
		switch n := node.(type) {
		case *Filter, *Barrier:
			node = *n.Inputs()[0]
		case *Project:
			for i, value := range values {
				if asColumn(value) != nil {
					values[i] = substitute(value, n.Vars, n.Exprs)
				}
			}
			node = n.Input
		case *Scan:
			ids := slices.Repeat([]int{-1}, len(values))
			for i, value := range values {
				if column := asColumn(value); column != nil {
					ids[i] = column.Index
				}
			}
			return n, ids
		default:
			return nil, nil
		}
	}
}

// findProbe returns the best way to read only the rows of node with given keys,
// or nil. Keys that may match most rows make a second index slower than a scan,
// so one that is not unique is used only if the keys are selective.
func findProbe(node Node, keys []expr.Expr, selective bool) (best *Probe) {
	scan, ids := scanUnder(node, keys)
	if scan == nil || len(scan.Keys) > 0 {
		return nil
	}
	most := 0
	for _, p := range scan.paths() {
		probe := &Probe{Scan: scan, Index: p.index}
		for _, column := range p.columns {
			at := slices.Index(ids, column.ID)
			if at < 0 {
				break
			}
			probe.Keys = append(probe.Keys, at)
		}
		if rank := p.rank(len(probe.Keys), 0); rank > most && (selective || probe.isUnique() || p.index.Primary) {
			best, most = probe, rank
		}
	}
	return best
}

func (p *Probe) isUnique() bool {
	return p.Index == nil || p.Index.Unique && len(p.Keys) == len(p.Index.Columns)
}

package plan

import "github.com/weirdb/weir/sql/catalog"

// identify adds to the rows of an alert or a subscription what tells them apart while their
// values change. It returns their places, or nil if there is nothing but the values.
func (b *binder) identify(rows *Branch) (places []int) {
	identity, known := b.identityOf(rows.Node)
	if known {
		places = []int{}
	}
	for _, v := range identity {
		places, rows.Reads = append(places, len(rows.Reads)), append(rows.Reads, v)
	}
	return places
}

// identityOf makes node yield the primary keys and group keys of the rows that it only filters, extends and joins.
func (b *binder) identityOf(node Node) (identity []Var, known bool) {
	switch node := node.(type) {
	case *Scan:
		if identity, known = b.keyOf(node); !known {
			return nil, false
		}
	case *Filter, *Barrier, *Project, *Join:
		for _, input := range node.Inputs() {
			part, known := b.identityOf(*input)
			if !known {
				return nil, false
			}
			identity = append(identity, part...)
		}
	default:
		return nil, false
	}
	yield(node, identity...)
	return identity, true
}

// keyOf returns the columns that name a row of a table or a view, if any do.
func (b *binder) keyOf(scan *Scan) (key []Var, known bool) {
	var places []int
	if primary := scan.Relation.PrimaryKey(); primary != nil {
		places = scan.Relation.Positions(primary.Columns)
	} else if scan.Relation.Kind == catalog.MaterializedView {
		view, err := BindStoredView(scan.Relation, b.ctx.Scope.Catalog)
		if err != nil || !view.Repeats {
			return scan.all[:scan.groupKeys], err == nil
		}
		places = view.Identity
	}
	for _, place := range places {
		key = append(key, scan.all[place])
	}
	return key, places != nil
}

// identifyView returns View.Identity. The view of an alert gets further columns for it. Any other has
// one only if it shows all of it, and does not keep expired rows, whose keys may come again.
func (b *binder) identifyView(rows *Branch, relation *catalog.Relation) []int {
	if relation.PartOf != 0 {
		return b.identify(rows)
	}
	identity, known := b.identityOf(rows.Node)
	if !known || relation.KeepsExpired {
		return nil
	}
	places := []int{}
	for _, v := range identity {
		if Position(rows.Reads, v.ID) < 0 {
			return nil
		}
		places = append(places, Position(rows.Reads, v.ID))
	}
	return places
}

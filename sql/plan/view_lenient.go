package plan

import (
	"slices"

	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/expr"
)

// ignoreSourceErrors makes what the views under root compute from their groups NULL where it fails.
// A stream's row is not kept, so it cannot take a fault away again, and to refuse it might keep out the very row that mends the group.
func (b *binder) ignoreSourceErrors(root Node) {
	anyNode(root, func(node Node) bool {
		if scan, ok := node.(*Scan); ok {
			yield(scan, b.readFaults(scan)...)
		}
		for _, place := range exprPlaces(node) {
			expr.Walk(*place, func(e expr.Expr) bool {
				if isOfSource(e) {
					e.(*handled).how = nullIfFails
				}
				return true
			})
		}
		return false
	})
}

// IsLenient reports whether any expression of a view or a derived stream is NULL where it fails. That holds in an alert, and
// in all that time feeds through a derived stream: no writer could mend such a row, and to refuse it would stop time for the source.
func IsLenient(relation *catalog.Relation, cat *catalog.Catalog) bool {
	if relation.IsAlert() || relation.PartOf != 0 {
		return true
	}
	changesWithTime := func(source *catalog.Relation) bool {
		if source.TTL != nil || source.Kind != catalog.MaterializedView {
			return source.TTL != nil
		}
		view, err := BindStoredView(source, cat)
		return err == nil && view.IsTimed()
	}
	return slices.ContainsFunc(cat.Upstream(relation), func(feeder *catalog.Relation) bool {
		return feeder.Derivation != nil && feeder.Derivation.Follows != 0 && slices.ContainsFunc(cat.Upstream(feeder), changesWithTime)
	})
}

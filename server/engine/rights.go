package engine

import "github.com/weirdb/weir/sql/catalog"

// Rights returns the definitions that privileges are checked against: the
// newest, so that a REVOKE also binds a transaction with an older snapshot.
func (t *Txn) Rights() *catalog.Catalog { return t.visibleDefinitions(nil).catalog }

package ddl

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// setTableTTL gives a new table its TTL, which may be nil, and the index by which sweeps find what is due.
func (d *draft) setTableTTL(ttl *ast.TTL, target ast.Ident) error {
	if err := d.setTTL(ttl, target); err != nil || d.TTL == nil {
		return err
	}
	d.Zone = d.session.Env.Format.Zone.String()
	index := &catalog.Index{Name: chooseName(d.Name, []string{ttl.Column.Name}, "expiry", d.isRelation), Columns: []catalog.ColumnID{d.TTL.Column}}
	if err := d.addIndex(index); err != nil {
		return err
	}
	d.TTL.Index = index.ID
	d.save()
	return nil
}

func (d *draft) isTTLColumn(column *catalog.Column) bool {
	return d.TTL != nil && d.TTL.Column == column.ID
}

func errTTLColumn(verb, column string) error {
	return sql.Errorf(sql.InvalidTableDefinition, `cannot %s column "%s" because the TTL depends on it`, verb, column)
}

// removeExpired lets the expired rows of some relations leave, so that a change
// of definitions neither tests, counts nor discards them.
func (c *command) removeExpired(relations ...*catalog.Relation) error {
	for _, relation := range relations {
		if relation.Kind != catalog.Table {
			continue
		}
		if err := c.txn.RemoveExpired(c.ctx, relation.ID); err != nil {
			return err
		}
	}
	return nil
}

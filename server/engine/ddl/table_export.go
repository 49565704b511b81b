package ddl

import (
	"slices"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/types"
)

// A table exports its changes through a stream of them, which is named after it,
// follows its columns and is dropped with it.

// exportName returns the name of the stream that carries a table's changes.
func exportName(table string) string {
	const suffix = "__changes"
	return types.Clip(table, sql.MaxNameBytes-len(suffix)) + suffix
}

func (c *command) nameOf(relation *catalog.Relation) ast.Name {
	return ast.Name{Schema: c.catalog.Schema(relation.Schema).Name, Name: relation.Name}
}

// exportChanges gives a new table its stream. export may be nil.
func (c *command) exportChanges(table *catalog.Relation, export *ast.TableExport) error {
	if export == nil {
		return nil
	}
	name := c.nameOf(table)
	stream := &ast.CreateDerivedStream{Name: ast.Name{Schema: name.Schema, Name: exportName(name.Name)}, Target: export.Target, ChangesOf: name}
	if err := c.createDerived(stream); err != nil {
		return err
	}
	made, _ := c.catalog.Named(table.Schema, stream.Name.Name)
	made = made.Clone()
	made.Derivation = &catalog.Derivation{Follows: table.ID, Exports: catalog.Operations{
		Insert: export.Insert, Delete: export.Delete, UpdateOld: export.UpdateOld, UpdateNew: export.UpdateNew,
	}}
	c.put(made)
	return nil
}

// alterExport brings the stream of an altered table, if it has one, into line with it.
func (d *draft) alterExport() error {
	for stream := range d.catalog.Relations() {
		if stream.ExportedTable() == d.ID {
			d.save()
			if err := d.lockWriters(stream); err != nil {
				return err
			}
			return d.edit(stream).follow(d.Relation)
		}
	}
	return nil
}

// follow gives the draft, which exports a table, that table's name, owner and columns.
func (d *draft) follow(table *catalog.Relation) error {
	// The stream's columns are weir_op and then these.
	carried := d.Query.Bindings[0].Columns
	for i, bound := range slices.Backward(carried) {
		if at := table.Position(bound.ID); at >= 0 {
			d.Columns[i+1].Name = table.Columns[at].Name
		} else if err := d.dropParts(false, object{kind: columnObject, relation: d.ID, column: d.Columns[i+1].ID}); err != nil {
			return err
		}
	}
	for _, column := range table.Columns[len(d.Columns)-1:] {
		if _, err := d.appendColumn(column.Name, column.Type); err != nil {
			return err
		}
	}
	if table.ColumnNamed(d.Columns[0].Name) >= 0 {
		return d.duplicateColumn(d.Columns[0].Name)
	}
	if name := exportName(table.Name); d.Name != name || d.Schema != table.Schema {
		if err := d.requireFree(table.Schema, name); err != nil {
			return err
		}
		d.Schema, d.Name = table.Schema, name
	}
	d.Owner, d.Grants = table.Owner, auth.Transfer(d.Grants, d.Owner, table.Owner)
	if d.PartitionColumn = 0; table.PartitionColumn != 0 {
		d.PartitionColumn = d.Columns[1+table.Position(table.PartitionColumn)].ID
	}
	scope := d.catalog.RecordingScope(nil)
	name := d.nameOf(table)
	reference, err := scope.Resolve(name.Schema, name.Name)
	if err != nil {
		return err
	}
	for i := range reference.Columns {
		reference.Use(i)
	}
	d.Query = scope.Source("SELECT * FROM "+parser.QuoteIdent(name.Schema)+"."+parser.QuoteIdent(name.Name), d.Query.Zone, d.Query.Now)
	d.save()
	return nil
}

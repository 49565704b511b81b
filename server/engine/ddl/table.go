package ddl

import (
	"fmt"

	"github.com/weirdb/weir/server/auth"
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/parser/ast"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

func (c *command) createTable(s *ast.CreateTable) error {
	schema, err := c.place(s.Name, s.IfNotExists)
	if schema == nil {
		return err
	}
	d := c.newDraft(catalog.Table, schema, s.Name.Name)
	if err := d.define(s.Columns, s.Constraints); err != nil {
		return err
	}
	if err := d.setTableTTL(s.TTL, s.MigrateTo); err != nil {
		return err
	}
	d.save()
	return c.exportChanges(d.Relation, s.Export)
}

// define gives a new table or stream its columns and constraints.
func (d *draft) define(columns []*ast.ColumnDef, constraints []*ast.Constraint) error {
	for _, column := range columns {
		if err := d.defineColumn(column); err != nil {
			return err
		}
	}
	d.pending = append(d.pending, constraints...)
	if err := d.addPending(); err != nil {
		return err
	}
	d.save()
	return nil
}

func (c *command) createTableAs(s *ast.CreateTableAs) error {
	// The query is not stored, so unlike a view's it may have parameters.
	context := c.session.Plan
	if context.Scope = c.scope(); !s.NoData {
		context.Authorize = auth.Checker(c.catalog, c.session.User)
	}
	query, err := plan.Build(s.Query, &context)
	if err != nil {
		return err
	}
	if len(query.Streams) > 0 {
		return sql.Unsupported("inserting into a stream within CREATE TABLE AS")
	}
	schema, err := c.place(s.Name, s.IfNotExists)
	if schema == nil {
		return err
	}
	if len(s.Columns) > len(query.Columns) {
		return sql.Errorf(sql.SyntaxError, "too many column names were specified")
	}
	d := c.newDraft(catalog.Table, schema, s.Name.Name)
	if err := d.adoptColumns(query.Shape(), s.Columns); err != nil {
		return err
	}
	c.put(d.Relation)
	if s.NoData {
		return nil
	}
	c.publish()
	rows, err := c.fill(d.Relation, query)
	c.tag = fmt.Sprintf("SELECT %d", rows)
	return err
}

// adoptColumns gives the draft a query's columns, the first ones under other names.
func (d *draft) adoptColumns(columns []types.Column, names []ast.Ident) error {
	for i, column := range columns {
		if i < len(names) {
			column.Name = names[i].Name
		}
		if _, err := d.appendColumn(column.Name, column.Type); err != nil {
			return err
		}
	}
	return nil
}

// fill inserts a query's result into a table, and returns the number of rows.
func (c *command) fill(table *catalog.Relation, query *plan.Plan) (rows int, err error) {
	executor := exec.New(query, c.session.Env)
	defer executor.Close()
	if err := executor.Open(c.ctx, c.txn); err != nil {
		return 0, err
	}
	for {
		batch, err := executor.Next()
		if batch == nil || err != nil {
			return rows, err
		}
		if err := c.txn.Insert(table, batch); err != nil {
			return rows, err
		}
		rows += batch.Len
	}
}

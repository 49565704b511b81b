package ddl

import (
	"strings"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

func (c *command) createStream(s *ast.CreateStream) error {
	schema, err := c.place(s.Name, s.IfNotExists)
	if schema == nil {
		return err
	}
	if len(s.Columns) == 0 {
		return errNoStreamColumns
	}
	d := c.newDraft(catalog.Stream, schema, s.Name.Name)
	if err := d.define(s.Columns, s.Constraints); err != nil {
		return err
	}
	return d.setRouting(s.Partition, s.Target)
}

// setRouting gives a new stream its partition column and its target, if they have names, and saves it.
func (d *draft) setRouting(partition, target ast.Ident) error {
	if partition.Name != "" {
		at := d.ColumnNamed(partition.Name)
		if at < 0 {
			return sql.Errorf(sql.UndefinedColumn, `column "%s" named in partition key does not exist`, partition.Name).At(partition.Position())
		}
		d.PartitionColumn = d.Columns[at].ID
	}
	if err := d.setTarget(target.Name); err != nil {
		return err
	}
	d.save()
	return nil
}

// A row with no columns would be an empty line in an export file.
var errNoStreamColumns = sql.Errorf(sql.InvalidTableDefinition, "a stream must have at least one column")

// setTarget routes the stream's rows to a target, or with no name to none.
func (d *draft) setTarget(name string) error {
	d.Target = strings.ToLower(name)
	if name == "" {
		return nil
	}
	if err := d.require(d.catalog.Database().TargetACL(d.Target), catalog.Usage); err != nil {
		return err
	}
	if warning := d.txn.TargetWarning(d.Target, d.catalog.IsSuperuser(d.session.User)); warning != "" {
		d.session.Notice("WARNING", &sql.Error{Code: sql.Warning, Message: warning})
	}
	return nil
}

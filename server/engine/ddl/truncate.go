package ddl

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/parser/ast"
)

// truncate empties tables and resets materialized views. CASCADE has nothing to
// reach, because there are no foreign keys.
func (c *command) truncate(s *ast.Truncate) error {
	for _, name := range s.Relations {
		found, err := c.find(name)
		if err != nil {
			return err
		}
		switch err := found.expect(ast.TableObject); {
		case found.kind() == ast.StreamObject:
			return err.WithHint("A stream keeps no rows. Truncate a view on it to reset that view's groups.")
		case err != nil && found.kind() == ast.MaterializedViewObject && len(found.relation.Streams) == 0:
			return err.WithHint("This view follows its tables and views. Truncate those instead.")
		case err != nil && found.kind() != ast.MaterializedViewObject:
			return err
		}
		if err := c.require(found.relation.ACL(), catalog.Truncate); err != nil {
			return err
		}
		if err := c.lockWriters(found.relation); err != nil {
			return err
		}
		if found.kind() == ast.MaterializedViewObject {
			if err := c.txn.SetEdited(found.relation.ID, true); err != nil {
				return err
			}
		}
		emptied := found.relation.Clone()
		c.replaceStorage(emptied)
		c.put(emptied)
		if s.RestartIdentity {
			for _, sequence := range c.ownedSequences(emptied.ID) {
				if err := c.requireOwner(sequence.Owner, ast.SequenceObject, sequence.Name); err != nil {
					return err
				}
				c.restartSequence(sequence)
				c.put(sequence)
			}
		}
	}
	return nil
}

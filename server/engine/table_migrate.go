package engine

import (
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/types"
)

// Migrate implements exec.Migrator.
func (s *Statement) Migrate(relation *catalog.Relation, rows *types.Batch) error {
	return (&expiringTable{statement: s, relation: relation}).migrate(rows, false)
}

var _ exec.Migrator = (*Statement)(nil)

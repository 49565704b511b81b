package engine

import (
	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export"
)

// ReloadTargets replaces the export targets. It must not overlap with itself or Close.
func (db *Database) ReloadTargets(targets map[string]deploy.Target) (export.Changes, error) {
	return db.exports.Reload(targets)
}

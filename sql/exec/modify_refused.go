package exec

import "github.com/weirdb/weir/sql/plan"

// modify is never reached, because the binder refuses what would need it.
func (c *compiler) modify(_ *plan.Modify, input operator) operator { return input }

package exec

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A Migrator is a Store that can send the rows of a table to its target.
type Migrator interface {
	Migrate(table *catalog.Relation, rows *types.Batch) error
}

// A rewriter is the action of UPDATE and of DELETE, which is an update that has
// no new rows.
type rewriter struct {
	run      *run
	relation *catalog.Relation
	// builder checks the new rows. It is nil for DELETE.
	builder *RowBuilder
	table   TableWriter
	// migrates is as in plan.Write.
	migrates bool

	untouched []int32
	narrowed  *types.Batch
	old, new  types.Batch
	change    Change
}

func newRewriter(run *run, write *plan.Write, builder *RowBuilder) *rewriter {
	return &rewriter{run: run, relation: write.Relation, builder: builder, migrates: write.Migrates}
}

func (r *rewriter) start() (err error) {
	if r.relation.Kind == catalog.Stream {
		verb := "update"
		if r.builder == nil {
			verb = "delete from"
		}
		return sql.Errorf(sql.WrongObjectType, "cannot %s stream \"%s\"", verb, r.relation.Name).
			WithDetail("A stream does not keep its rows.").
			WithHint("Keep aggregates of them in a materialized view, or follow them with SUBSCRIBE.")
	}
	r.table, err = r.run.store.Table(r.relation)
	return err
}

func (r *rewriter) apply(input *types.Batch) (written, error) {
	width := len(r.relation.Columns)
	input = r.firstVisits(input, input.Columns[width])
	r.old = types.Batch{Len: input.Len, Columns: input.Columns[:width+1]}
	r.change = Change{Old: &r.old}
	done := written{count: input.Len, old: input.Columns[:width], joined: input.Columns[width+1:]}
	if r.migrates && input.Len > 0 {
		if err := r.run.store.(Migrator).Migrate(r.relation, &r.old); err != nil {
			return written{}, err
		}
	}
	if r.builder == nil {
		return done, r.table.Apply(&r.change)
	}
	done.new, done.joined = done.joined[:width], done.joined[width:]
	r.new = types.Batch{Len: input.Len, Columns: done.new}
	r.change.New = &r.new
	if err := r.builder.checkReplacements(r.table, &r.new); err != nil {
		return written{}, err
	}
	_, err := r.builder.explain(r.table.Apply(&r.change))
	return done, err
}

// firstVisits drops the rows that the statement has already changed, as a join
// or another member of WITH can find a row again.
func (r *rewriter) firstVisits(input *types.Batch, ids *types.Vector) *types.Batch {
	if r.untouched = r.table.Untouched(r.untouched[:0], ids); len(r.untouched) == input.Len {
		return input
	}
	if r.narrowed == nil {
		r.narrowed = types.NewBatch(input.Types()...)
	}
	r.narrowed.Gather(input, r.untouched)
	return r.narrowed
}

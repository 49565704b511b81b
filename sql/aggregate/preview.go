package aggregate

import (
	"slices"
	"strings"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/types"
)

// A Preview gives the values that some calls would have after each of many further
// rows, all in one pass, and leaves their groups as they are. It serves one goroutine.
type Preview struct {
	// origins has, for each call, its column in the tables that are previewed.
	origins []int
	table   *Table
	folder  *Folder

	own, from          cells
	all, targets, back []int32
	links              []link
	// results are the cells that hold the states after each row.
	results []int32
}

// NewPreview returns a preview of calls that are the given columns of Mergeable
// tables. It returns nil if a state may be so large that a copy for each row is too slow.
func NewPreview(calls []*Call, columns []int, env *expr.Env) *Preview {
	if slices.ContainsFunc(calls, func(call *Call) bool {
		return call.Distinct || len(call.Order) > 0 || call.KeepsRows() || call.origin != nil || strings.HasPrefix(call.Name, "approx_")
	}) {
		return nil
	}
	layout := Mergeable.NewLayout(nil, calls)
	return &Preview{origins: columns, table: layout.NewTable(), folder: layout.NewFolder(env)}
}

// Run takes the first lengths[0] rows as the next of src's group groups[0], and so on.
func (p *Preview) Run(src *Table, groups, lengths []int32, rows *types.Batch) error {
	// The table has a cell for each row alone, then a copy of each group, then if need be a cell for each result.
	t, n := p.table, rows.Len
	firstResult, size := 0, n+len(groups)
	if t.layout.ordered {
		firstResult, size = size, size+n
	}
	t.Reset()
	t.AddGroups(size)
	if len(p.all) < size {
		p.all = Span(p.all, 0, 2*size)
	}
	p.results = p.all[firstResult:][:n]
	if err := p.folder.FoldInto(t, p.all[:n], rows); err != nil {
		return err
	}
	p.copyGroups(src, groups, p.all[n:][:len(groups)])
	p.chain(lengths, int32(n))
	// States merge in the order of their cells, so each result builds on the one before.
	t.MergeGroups(p.targets, t, p.back)
	return nil
}

func (p *Preview) copyGroups(src *Table, groups, into []int32) {
	p.table.writing(&p.own, into)
	src.reading(&p.from, groups)
	for call, out := range p.table.layout.columns {
		for k, s := range out.states {
			s.copyFrom(&p.own, &p.from, src.layout.columns[p.origins[call]].states[k].at)
		}
	}
}

// A link is how far the merges of one group have come: the cell to build on, and the rows that are left.
type link struct{ previous, row, end int32 }

// chain lists the merges that make the results. Where order does not show, a row's own cell serves for its result.
// The groups take turns, so that the processor need not finish one merge before it starts the next.
func (p *Preview) chain(lengths []int32, firstCopy int32) {
	links, row := p.links[:0], int32(0)
	for i, length := range lengths {
		if length > 0 {
			links, row = append(links, link{firstCopy + int32(i), row, row + length}), row+length
		}
	}
	targets, back, results := p.targets[:0], p.back[:0], p.results
	for len(links) > 0 {
		kept := 0
		for _, l := range links {
			result := results[l.row]
			if targets, back = append(targets, result), append(back, l.previous); result != l.row {
				targets, back = append(targets, result), append(back, l.row)
			}
			links[kept] = link{result, l.row + 1, l.end}
			kept += int(types.BoolInt(l.row+1 < l.end))
		}
		links = links[:kept]
	}
	p.targets, p.back, p.links = targets, back, links
}

// Read sets out to the value of a call after each row of the last Run.
func (p *Preview) Read(call int, out *types.Vector, env *expr.Env) error {
	return p.table.Read(p.results, call, out, env)
}

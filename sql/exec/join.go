package exec

import (
	"slices"

	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
)

// A join hashes one side, the build side, and streams the other past it. With
// no keys all rows hash alike, which makes it a nested loop.
type join struct {
	run          *run
	kind         plan.JoinKind
	piecewise    bool
	left, right  joinSide
	build, probe *joinSide

	condition expr.Evaluator // may be nil
	tested    *pairBatch
	output    *pairBatch

	// batch is the present batch of the probe side. The rows before row have
	// been joined, and candidates has the next build row to try for each.
	batch      *types.Batch
	row        int
	candidates []int32
	passed     []int32
	probed     bool
	// leftover is the next build row to check for having had no match.
	leftover int
	// spilled is nil while the build side fits in memory.
	spilled *spilledJoin
}

func (c *compiler) join(node *plan.Join) operator {
	j := &join{run: c.run, kind: node.Kind, piecewise: node.Piecewise}
	j.left = c.joinSide(node.Left, node.LeftKeys, node.LeftProbe)
	j.right = c.joinSide(node.Right, node.RightKeys, node.RightProbe)
	j.left.keepsUnmatched = node.Kind == plan.Left || node.Kind == plan.Full || node.Kind == plan.Anti
	j.right.keepsUnmatched = node.Kind == plan.Full
	j.output = j.newPairBatch(node, node.Columns)
	if len(node.Conditions) > 0 {
		read := expr.ColumnsOf(node.Conditions...)
		layout := slices.DeleteFunc(slices.Concat(node.Left.Output(), node.Right.Output()), func(v plan.Var) bool {
			return !slices.Contains(read, v.ID)
		})
		j.condition, j.tested = c.compile(expr.And(node.Conditions...), layout), j.newPairBatch(node, layout)
	}
	return j
}

func (j *join) open() error {
	j.dropSpilled()
	j.batch, j.probed, j.leftover = nil, false, 0
	if j.piecewise {
		j.left.start()
		j.build, j.probe = &j.right, &j.left
		return nil
	}
	if err := j.chooseSides(); err != nil || j.build == nil {
		return err
	}
	if err := j.build.readAhead(unlimited); err != nil {
		return err
	}
	if !j.build.complete {
		return j.spill()
	}
	return j.hashRows()
}

func (j *join) hashRows() error {
	if err := j.build.hash(); err != nil {
		return err
	}
	if j.build.keepsUnmatched {
		j.build.matched = filled(j.build.matched, j.build.rows.Len, false)
	}
	return nil
}

func (j *join) dropSpilled() {
	if j.spilled != nil {
		j.spilled.close()
		j.spilled = nil
	}
}

func (j *join) close() {
	j.dropSpilled()
	j.left.close()
	j.right.close()
}

func (j *join) isFilter() bool { return j.kind == plan.Semi || j.kind == plan.Anti }

func (j *join) next() (*types.Batch, error) {
	for j.build != nil {
		err := j.run.canceled()
		j.probe.picks, j.build.picks = j.probe.picks[:0], j.build.picks[:0]
		j.probe.padded, j.build.padded = false, false
		switch {
		case err != nil:
		case j.probed && (!j.build.keepsUnmatched || j.leftover == j.build.rows.Len):
			if j.spilled == nil || j.spilled.final {
				return nil, nil
			}
			err = j.nextBlock()
		case j.probed:
			j.pickLeftovers()
		case j.batch == nil || j.row == j.batch.Len:
			err = j.advance()
		case j.isFilter():
			err = j.pickByExistence()
		default:
			err = j.pickPairs()
		}
		if err != nil {
			return nil, err
		}
		if len(j.probe.picks) > 0 {
			return j.output.fill(len(j.probe.picks)), nil
		}
	}
	return nil, nil
}

// advance reads the next batch of the probe side, and looks its keys up.
func (j *join) advance() (err error) {
	if j.batch, err = j.stream(); j.batch == nil || err != nil {
		j.probed = true
		return err
	}
	keys, err := j.probe.keys.eval(j.batch)
	if err == nil && j.piecewise {
		err = j.build.hashMatches(keys)
	}
	if err != nil {
		return err
	}
	j.row, j.candidates = 0, j.build.find(keys, j.candidates)
	j.probe.source = j.batch
	return nil
}

// stream returns the next probe rows, and sets whether each has had a match.
func (j *join) stream() (*types.Batch, error) {
	if j.spilled != nil {
		return j.spilled.stream(j.probe)
	}
	batch, err := j.probe.stream()
	if batch != nil {
		j.probe.matched = filled(j.probe.matched, batch.Len, false)
	}
	return batch, err
}

// pickPairs joins the next rows of the batch, up to about BatchRows pairs.
func (j *join) pickPairs() error {
	first, probes, builds, chain := j.row, j.probe.picks, j.build.picks, j.build.chain
	for j.row < j.batch.Len && len(probes) < types.BatchRows {
		candidate := j.candidates[j.row]
		for ; candidate != absent && len(probes) < types.BatchRows; candidate = chain[candidate] {
			probes, builds = append(probes, int32(j.row)), append(builds, candidate)
		}
		if j.candidates[j.row] = candidate; candidate == absent {
			j.row++
		}
	}
	j.probe.picks, j.build.picks = probes, builds
	if err := j.test(); err != nil {
		return err
	}
	if j.build.keepsUnmatched {
		j.build.markPicks()
	}
	if j.probe.keepsUnmatched {
		if j.probe.markPicks(); !j.spilled.undecided() {
			j.padUnmatched(first, j.row)
		}
	}
	return nil
}

// test drops the picked pairs that fail the condition.
func (j *join) test() error {
	if j.condition == nil || len(j.probe.picks) == 0 {
		return nil
	}
	result, err := j.condition.Eval(j.tested.fill(len(j.probe.picks)))
	if err != nil {
		return err
	}
	j.passed = expr.TrueRows(result, j.passed)
	for _, side := range [...]*joinSide{j.probe, j.build} {
		for i, pair := range j.passed {
			side.picks[i] = side.picks[pair]
		}
		side.picks = side.picks[:len(j.passed)]
	}
	return nil
}

// padUnmatched adds the probe rows of a range that had no match, in their order.
func (j *join) padUnmatched(first, end int) {
	unmatched := j.passed[:0]
	for row := first; row < end; row++ {
		if !j.probe.matched[row] {
			unmatched = append(unmatched, int32(row))
		}
	}
	j.passed, j.build.padded = unmatched, len(unmatched) > 0
	from := len(j.probe.picks)
	to := from + len(unmatched)
	probes, builds := types.Resized(j.probe.picks, to), types.Resized(j.build.picks, to)
	for _, row := range slices.Backward(unmatched) {
		for from > 0 && probes[from-1] > row {
			from, to = from-1, to-1
			probes[to], builds[to] = probes[from], builds[from]
		}
		to--
		probes[to], builds[to] = row, absent
	}
	j.probe.picks, j.build.picks = probes, builds
}

// pickByExistence picks the rows of the batch that a semi or anti join keeps.
func (j *join) pickByExistence() error {
	if j.condition == nil {
		for row, candidate := range j.candidates {
			j.probe.matched[row] = j.probe.matched[row] || candidate != absent
		}
	} else if j.pickRound(); len(j.probe.picks) > 0 {
		err := j.test()
		j.probe.markPicks()
		j.probe.picks = j.probe.picks[:0]
		return err
	}
	for row, matched := range j.probe.matched {
		if matched == (j.kind == plan.Semi) && !j.spilled.undecided() {
			j.probe.picks = append(j.probe.picks, int32(row))
		}
	}
	j.row = j.batch.Len
	return nil
}

// pickRound picks a few candidates for each row that has no match yet, so that
// a row with many costs little if one of the first will do.
func (j *join) pickRound() {
	open := j.passed[:0]
	for row, candidate := range j.candidates {
		if candidate != absent && !j.probe.matched[row] {
			open = append(open, int32(row))
		}
	}
	j.passed = open
	share := max(1, types.BatchRows/max(1, len(open)))
	for _, row := range open {
		candidate := j.candidates[row]
		for n := 0; n < share && candidate != absent; n, candidate = n+1, j.build.chain[candidate] {
			j.probe.picks, j.build.picks = append(j.probe.picks, row), append(j.build.picks, candidate)
		}
		j.candidates[row] = candidate
	}
}

// pickLeftovers picks the next build rows that nothing matched.
func (j *join) pickLeftovers() {
	j.probe.source, j.probe.padded = &j.probe.rows.Batch, true
	for ; j.leftover < j.build.rows.Len && len(j.build.picks) < types.BatchRows; j.leftover++ {
		if !j.build.matched[j.leftover] {
			j.probe.picks, j.build.picks = append(j.probe.picks, absent), append(j.build.picks, int32(j.leftover))
		}
	}
}

// A pairBatch holds some columns of the pairs that the two sides have picked.
type pairBatch struct {
	sides []*joinSide
	from  []int
	out   *types.Batch
}

func (j *join) newPairBatch(node *plan.Join, columns []plan.Var) *pairBatch {
	p := &pairBatch{out: newBatch(columns)}
	for _, v := range columns {
		side, at := &j.left, plan.Position(node.Left.Output(), v.ID)
		if at < 0 {
			side, at = &j.right, plan.Position(node.Right.Output(), v.ID)
		}
		p.sides, p.from = append(p.sides, side), append(p.from, at)
	}
	return p
}

func (p *pairBatch) fill(n int) *types.Batch {
	p.out.Len = n
	for i, side := range p.sides {
		column, from := p.out.Columns[i], side.source.Columns[p.from[i]]
		if side.padded {
			gatherPadded(column, from, side.picks)
		} else {
			column.Gather(from, side.picks)
		}
	}
	return p.out
}

package volt

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

// The values of VOLT_EXPORT_OPERATION.
const (
	insert = 1 + iota
	remove
	updateOld
	updateNew
	migrate
)

// operations translates weir_op, of a table that exports its changes and of CHANGES OF.
var operations = map[string]int64{"delete": remove, "remove": remove, "update_old": updateOld, "update_new": updateNew, "update": updateNew}

// The positions of the metadata columns. The partition and the site are always 0.
const (
	transactionAt = iota
	timestampAt
	sequenceAt
	partitionAt
	siteAt
	operationAt
)

var (
	operationColumn = types.Column{Name: "VOLT_EXPORT_OPERATION", Type: types.Int2.Type()}
	metadata        = []types.Column{
		transactionAt: {Name: "VOLT_TRANSACTION_ID", Type: types.Int8.Type()},
		timestampAt:   {Name: "VOLT_EXPORT_TIMESTAMP", Type: types.Int8.Type()},
		sequenceAt:    {Name: "VOLT_EXPORT_SEQUENCE_NUMBER", Type: types.Int8.Type()},
		partitionAt:   {Name: "VOLT_PARTITION_ID", Type: types.Int8.Type()},
		siteAt:        {Name: "VOLT_SITE_ID", Type: types.Int8.Type()},
		operationAt:   operationColumn,
	}

	// These two give way to the operation.
	changeColumn = types.Column{Name: "weir_op", Type: types.Text.Type()}
	lateColumn   = types.Column{Name: "weir_late", Type: types.Bool.Type()}
)

// A translation rewrites the blocks of one run.
type translation struct {
	*Destination
	rows *target.Rows
	// The columns from first up to end are the user's.
	first, end int

	block         target.Block
	scratch, meta *types.Batch
	out           types.Batch
}

func (d *Destination) translate(rows *target.Rows) *target.Rows {
	t := &translation{Destination: d, rows: rows, end: len(rows.Columns), scratch: rows.NewBatch()}
	if t.end > 1 && rows.Columns[0] == changeColumn {
		t.first++
	} else if t.end > 1 && rows.Columns[t.end-1] == lateColumn {
		t.end--
	}
	translated := *rows
	translated.Columns, translated.Next, translated.Key = metadata, t.next, d.spell(rows.Key)
	t.meta = translated.NewBatch()
	translated.Columns = slices.Concat(metadata[:t.shown()], rows.Columns[t.first:t.end])
	for i, column := range translated.Columns {
		translated.Columns[i].Name = d.spell(column.Name)
	}
	return &translated
}

// shown returns how many metadata columns lead each row.
func (t *translation) shown() int {
	if t.Config.SkipInternals {
		return 0
	}
	return len(metadata)
}

func (t *translation) next(block *target.Block) error {
	if err := t.rows.Next(&t.block); err != nil {
		return err
	}
	*block = target.Block{Data: block.Data[:0], Batches: block.Batches[:0], First: t.block.First, Last: t.block.Last}
	row := block.First
	return t.block.Each(t.scratch, func(batch *types.Batch) error {
		t.describe(batch, row, t.block.Origins[len(block.Batches)])
		row += int64(batch.Len)
		t.out.Len = batch.Len
		t.out.Columns = append(append(t.out.Columns[:0], t.meta.Columns[:t.shown()]...), batch.Columns[t.first:t.end]...)
		start := len(block.Data)
		block.Data = t.kept(&t.out).Encode(block.Data)
		block.Batches = append(block.Batches, block.Data[start:])
		return nil
	})
}

// describe fills the metadata columns for a batch whose first row has the given number.
func (t *translation) describe(batch *types.Batch, first int64, origin target.Origin) {
	constants := [...]int64{transactionAt: origin.Transaction, timestampAt: origin.Time, operationAt: insert}
	if t.end < len(batch.Columns) {
		constants[operationAt] = migrate
	}
	for c, column := range t.meta.Columns {
		column.Resize(batch.Len)
		for i := range column.Ints {
			column.Ints[i] = constants[c]
		}
	}
	for i := range batch.Len {
		t.meta.Columns[sequenceAt].Ints[i] = first + int64(i)
		if t.first > 0 {
			t.meta.Columns[operationAt].Ints[i] = cmp.Or(operations[batch.Columns[0].Strings[i]], insert)
		}
	}
}

func (t *translation) kept(batch *types.Batch) *types.Batch {
	if !t.OmitNewRows || t.first == 0 {
		return batch
	}
	var rows []int32
	for i, operation := range t.meta.Columns[operationAt].Ints {
		if operation != updateNew {
			rows = append(rows, int32(i))
		}
	}
	return batch.Subset(rows)
}

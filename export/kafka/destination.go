package kafka

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/weirdb/weir/deploy"
	"github.com/weirdb/weir/export/csv"
	"github.com/weirdb/weir/export/jsonl"
	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

// A Destination is a target.Destination. Each of its streams has a producer of its own.
type Destination struct {
	target.Remote
	// NewEncoder prints a line for each row. In CSV, a line may have breaks between quotes.
	NewEncoder func([]types.Column) target.Encoder

	ctx      context.Context
	name     string
	config   deploy.KafkaTarget
	compress string
	logger   *slog.Logger
}

// New returns the destination of a target's name, without connecting. The end of the context ends its work.
func New(ctx context.Context, name string, config deploy.Target, logger *slog.Logger) *Destination {
	d := &Destination{NewEncoder: csv.NewEncoder, ctx: ctx, name: name, config: *config.Kafka, compress: config.Compress, logger: logger}
	if d.config.Format == "json" {
		d.NewEncoder = jsonl.NewEncoder
	}
	return d
}

// NewTarget implements target.Destination.
func (d *Destination) NewTarget(source target.Source, save func(target.Cursor) error) target.Target {
	topic := cmp.Or(d.config.Topics[source.Stream], strings.ReplaceAll(d.config.Topic, "{stream}", escape(source.Stream)))
	return &producer{Destination: d, source: source, save: save, topic: topic, id: d.idOf(source)}
}

// idOf returns a source's transactional id, which is also the consumer group that has its cursor.
// It is the same on every node of a cluster, so that each fences the last.
func (d *Destination) idOf(source target.Source) string {
	return fmt.Sprintf("weir-%s-%s-%d", escape(d.name), escape(source.Stream), source.Generation)
}

// Recall implements target.Recaller.
func (d *Destination) Recall(source target.Source) (row int64, err error) {
	client, err := NewClient(&d.config.Kafka)
	if err != nil {
		return 0, err
	}
	defer client.Close()
	// A transaction that the old server left open has to time out first.
	ctx, cancel := context.WithTimeout(d.ctx, d.config.Timeout)
	defer cancel()
	if err = Aim(ctx, client, &d.config.Kafka); err == nil {
		row, err = readCursor(ctx, client, d.idOf(source))
	}
	return row, Explain(err)
}

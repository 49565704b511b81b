package kafka

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/export/target"
	"github.com/weirdb/weir/sql/types"
)

// A sender turns the rows of one turn into messages.
type sender struct {
	client  *kgo.Client
	rows    *target.Rows
	encoder target.Encoder
	// quoted is set if a line break between quotes is part of a row.
	quoted bool
	// key is the column that keys messages, or -1.
	key int

	// ctx ends with the first message that is refused.
	ctx  context.Context
	fail context.CancelCauseFunc
	// next is the number of the next row, and rowBytes about the size of one with its key.
	next     int64
	rowBytes int
}

func (p *producer) newSender(ctx context.Context, rows *target.Rows) (*sender, error) {
	key := cmp.Or(p.config.Keys[p.source.Stream], rows.Key)
	s := &sender{client: p.client, rows: rows, encoder: p.NewEncoder(rows.Columns), quoted: p.config.Format == "csv", next: rows.First}
	if s.key = slices.IndexFunc(rows.Columns, func(c types.Column) bool { return c.Name == key }); s.key < 0 && key != "" {
		return nil, fmt.Errorf("the rows have no column %q to key their messages", key)
	}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	return s, nil
}

// send returns the number of the last row, once the brokers have all of them.
func (s *sender) send() (last int64, err error) {
	var block target.Block
	scratch := s.rows.NewBatch()
	for until := time.Now().Add(target.Turn); s.ctx.Err() == nil && (s.next == s.rows.First || time.Now().Before(until)); {
		more, err := s.rows.Take(&block)
		if err != nil {
			return 0, err
		} else if !more {
			break
		}
		if err := block.Each(scratch, s.produce); err != nil {
			return 0, err
		}
	}
	err = s.client.Flush(s.ctx)
	if err = cmp.Or(context.Cause(s.ctx), err); errors.Is(err, kerr.MessageTooLarge) {
		err = errors.New("a message is too large: each row must fit message_size, and each batch the topic's max.message.bytes")
	}
	return s.next - 1, err
}

var utc = types.DefaultFormat()

// produce hands a batch to the client, which keeps its memory until the brokers have answered.
func (s *sender) produce(batch *types.Batch) error {
	s.awaitRoom()
	text := s.encoder.Rows(make([]byte, 0, batch.Len*s.rowBytes), batch, s.next)
	lines, quoted := text, s.quoted && bytes.IndexByte(text, '"') >= 0
	messages, answered, now := make([]kgo.Record, batch.Len), s.answered, time.Now()
	for i := range messages {
		message, end := &messages[i], lineEnd(lines, quoted)
		message.Value, message.Timestamp, lines = lines[:end], now, lines[end+1:]
		if s.key >= 0 && !batch.Columns[s.key].IsNull(i) {
			start := len(text)
			text = batch.Columns[s.key].Text(text, i, &utc)
			message.Key = text[start:]
		}
		s.client.Produce(s.ctx, message, answered)
	}
	s.next, s.rowBytes = s.next+int64(batch.Len), min(len(text)/max(1, batch.Len)+2, 1<<10)
	return nil
}

// awaitRoom keeps the client's buffer half empty. Once that is full, the client starts a goroutine for each message.
func (s *sender) awaitRoom() {
	for s.ctx.Err() == nil && (s.client.BufferedProduceRecords() > bufferedMessages/2 || s.client.BufferedProduceBytes() > bufferedBytes/2) {
		time.Sleep(time.Millisecond)
	}
}

func (s *sender) answered(_ *kgo.Record, err error) {
	if err != nil {
		s.fail(err)
	}
}

// lineEnd returns where the first row ends.
func lineEnd(lines []byte, quoted bool) int {
	for start, quotes := 0, 0; ; {
		end := start + bytes.IndexByte(lines[start:], '\n')
		if quoted {
			quotes += bytes.Count(lines[start:end], []byte{'"'})
		}
		if quotes%2 == 0 {
			return end
		}
		start = end + 1
	}
}

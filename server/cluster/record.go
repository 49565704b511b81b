package cluster

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weirdb/weir/sql/types"
)

// A kind is the first byte of a record's key.
type kind byte

const (
	// A message is any number of early parts, and then its last. Those of several messages may alternate.
	earlyPart kind = 'p'
	lastPart  kind = 'l'
	// abandoned ends a message that has no last part.
	abandoned kind = 'a'
	// A heartbeat lists the terms of a node's duties.
	heartbeat kind = 'h'
)

// A messageID is a random number for one run of one node, and a count.
type messageID struct{ Run, Serial uint64 }

// A key says which part of which message a record is.
type key struct {
	kind kind
	id   messageID
	part uint32
}

const keyBytes = 1 + 8 + 8 + 4

func (k key) encode() []byte {
	encoded := binary.BigEndian.AppendUint64(append(make([]byte, 0, keyBytes), byte(k.kind)), k.id.Run)
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(encoded, k.id.Serial), k.part)
}

// keyOf gives a record that weir has not written the kind 0.
func keyOf(record *kgo.Record) key {
	k := record.Key
	if len(k) != keyBytes {
		return key{}
	}
	return key{kind(k[0]), messageID{binary.BigEndian.Uint64(k[1:]), binary.BigEndian.Uint64(k[9:])}, binary.BigEndian.Uint32(k[17:])}
}

// partsInFlight keeps a large message from holding up the small ones behind it.
const partsInFlight = 4

// A sender is an io.Writer that cuts one message into records.
type sender struct {
	topics *topics
	// Once ctx ends, Kafka's client gives up every record that waits for the partition, also those of other senders.
	ctx  context.Context
	to   partition
	next key

	part []byte
	// acks gets the outcome of each record, of which pending are still to come.
	acks    chan ack
	pending int
	// first and last are the offsets of the records that are acknowledged.
	first, last, bytes int64
}

type ack struct {
	offset int64
	err    error
}

// A sendFailure is an error of Kafka's, as against one of the message's writer.
type sendFailure struct{ error }

func (f sendFailure) Unwrap() error { return f.error }

func (t *topics) newSender(ctx context.Context, to partition, id messageID) *sender {
	return &sender{topics: t, ctx: ctx, to: to, next: key{id: id}, acks: make(chan ack, partsInFlight+1), first: -1}
}

func (s *sender) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if len(s.part) == s.topics.partBytes {
			if err := s.await(partsInFlight - 1); err != nil {
				return len(data) - len(rest), err
			}
			s.send(earlyPart)
			s.part = slices.Grow(s.part, s.topics.partBytes)
		}
		n := min(len(rest), s.topics.partBytes-len(s.part))
		s.part, rest = append(s.part, rest[:n]...), rest[n:]
	}
	return len(data), nil
}

// send hands the bytes since the last record to Kafka's client.
func (s *sender) send(kind kind) {
	s.next.kind = kind
	record := &kgo.Record{Topic: s.to.topic, Partition: s.to.number, Key: s.next.encode(), Value: s.part}
	s.bytes += int64(len(s.part))
	s.part, s.pending = nil, s.pending+1
	s.next.part++
	counted := types.BoolInt(s.to == s.topics.journal)
	s.topics.sent.Add(counted)
	s.topics.client.Produce(s.ctx, record, func(record *kgo.Record, err error) {
		s.topics.answered.Add(counted)
		s.acks <- ack{record.Offset, err}
	})
}

// await returns once no more than so many records lack their acknowledgement.
func (s *sender) await(pending int) error {
	for s.pending > pending {
		select {
		case a := <-s.acks:
			if s.pending--; a.err != nil {
				return sendFailure{a.err}
			}
			if s.last = a.offset; s.first < 0 {
				s.first = a.offset
			}
		case <-s.ctx.Done():
			return sendFailure{context.Cause(s.ctx)}
		}
	}
	return nil
}

// finish sends the last record, and returns once all are acknowledged.
func (s *sender) finish(kind kind) error {
	s.send(kind)
	return s.await(0)
}

// abandon tells the nodes not to wait for the rest of a message.
func (s *sender) abandon() {
	if s.part = nil; s.next.part > 0 {
		s.send(abandoned)
	}
}

package pgwire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/weirdb/weir/sql"
)

// FuzzStartup reads a connection's first packet, which comes before any password. A refusal must have a SQLSTATE.
func FuzzStartup(f *testing.F) {
	parameters := map[string]string{"user": "ann", "options": "-c a=b", "_pq_.x": "1", "replication": "off", "TimeZone": "UTC"}
	seed, _ := (&pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersion30, Parameters: parameters}).Encode(nil)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, sent []byte) {
		if err := readStartup(sent); err != nil && !errors.Is(err, io.EOF) && sql.AsError(err).Code == sql.InternalError {
			t.Errorf("%q is refused with %v", sent, err)
		}
	})
}

func readStartup(sent []byte) error {
	c := &conn{in: reader{source: bytes.NewReader(sent)}}
	packet, err := c.readPacket()
	if err != nil {
		return err
	}
	parameters, err := c.agreeOnVersion(packet)
	if err == nil {
		_, err = newLogin(parameters, nil)
	}
	return err
}

func TestTheFirstPacketIsBounded(t *testing.T) {
	for _, length := range []int{sql.MaxStartupBytes, sql.MaxStartupBytes + 1} {
		sent := append(binary.BigEndian.AppendUint32(nil, uint32(length)), "\x00\x03\x00\x00user\x00"...)
		sent = append(sent, strings.Repeat("u", length-len(sent)-2)+"\x00\x00"...)
		if err := readStartup(sent); (err != nil) != (length > sql.MaxStartupBytes) {
			t.Errorf("%d bytes: %v", length, err)
		}
	}
}

package main

import (
	"bufio"
	"net"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/jackc/pgx/v5/pgtype"
)

// discard takes a COPY of bids and does nothing with it. Its rate is the most that a client can send.
var discard = &system{name: "a server that discards", start: func(t *trial) (database, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serveDiscard(conn)
		}
	}()
	url := "postgres://nobody@" + listener.Addr().String() + "/none?sslmode=disable&gssencmode=disable"
	return &discardServer{socket{ctx: t.ctx, url: url}, listener}, nil
}}

type discardServer struct {
	socket
	listener net.Listener
}

func (*discardServer) Exec(string) error { return nil }

func (*discardServer) PID() int { return 0 }

func (d *discardServer) Close() error { return d.listener.Close() }

// serveDiscard ends when the client hangs up.
func serveDiscard(conn net.Conn) {
	defer conn.Close()
	backend := pgproto3.NewBackend(bufio.NewReaderSize(conn, 256<<10), conn)
	message, err := backend.ReceiveStartupMessage()
	for ; err == nil; message, err = backend.Receive() {
		for _, reply := range discardReplies(message) {
			backend.Send(reply)
		}
		if backend.Flush() != nil {
			return
		}
	}
}

func discardReplies(message pgproto3.FrontendMessage) []pgproto3.BackendMessage {
	type replies = []pgproto3.BackendMessage
	switch message.(type) {
	case *pgproto3.StartupMessage:
		return replies{&pgproto3.AuthenticationOk{}, &pgproto3.ReadyForQuery{TxStatus: 'I'}}
	case *pgproto3.Query:
		return replies{&pgproto3.CopyInResponse{}}
	case *pgproto3.CopyDone:
		return replies{&pgproto3.CommandComplete{CommandTag: []byte("COPY 0")}, &pgproto3.ReadyForQuery{TxStatus: 'I'}}
	case *pgproto3.Sync: // pgx asks for the columns' types before its COPY.
		var bid pgproto3.RowDescription
		for _, oid := range []uint32{pgtype.Int4OID, pgtype.Int8OID, pgtype.TimestampOID, pgtype.Float8OID} {
			bid.Fields = append(bid.Fields, pgproto3.FieldDescription{DataTypeOID: oid})
		}
		return replies{&pgproto3.ParseComplete{}, &pgproto3.ParameterDescription{}, &bid, &pgproto3.ReadyForQuery{TxStatus: 'I'}}
	}
	return nil
}

package protocol

import (
	"io"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

func TestStartUp(t *testing.T) {
	server := start(t)
	for name, test := range map[string]struct {
		version    uint32
		parameters []string
		want       []string
	}{
		"plain": {3 << 16, nil, []string{
			"AuthenticationOk", "client_encoding=UTF8", "DateStyle=ISO, MDY", "integer_datetimes=on", "IntervalStyle=postgres",
			"server_encoding=UTF8", "server_version=18.0", "standard_conforming_strings=on", "TimeZone=UTC", "BackendKeyData", "Ready I",
		}},
		"the settings of drivers": {
			3 << 16,
			[]string{"Application_Name", "x", "client_encoding", "'utf-8'", "DateStyle", "ISO", "TimeZone", "Asia/Tokyo", "extra_float_digits", "2"},
			[]string{"application_name=x", "client_encoding=UTF8", "DateStyle=ISO, MDY", "TimeZone=Asia/Tokyo", "Ready I"},
		},
		"options":           {3 << 16, []string{"options", "-c search_path=a,b"}, []string{"search_path=a,b", "Ready I"}},
		"version 3.2":       {3<<16 | 2, nil, []string{"Negotiate 3.0 []", "Ready I"}},
		"a later version":   {3<<16 | 9999, []string{"_pq_.x", "1"}, []string{"Negotiate 3.0 [_pq_.x]", "Ready I"}},
		"version 2":         {2 << 16, nil, []string{"FATAL 0A000", "Closed"}},
		"no user":           {3 << 16, []string{"user", ""}, []string{"FATAL 28000", "Closed"}},
		"another user":      {3 << 16, []string{"user", "postgres"}, []string{"FATAL 28", "Closed"}},
		"another database":  {3 << 16, []string{"database", "postgres"}, []string{"FATAL 3D000", "Closed"}},
		"another encoding":  {3 << 16, []string{"client_encoding", "LATIN1"}, []string{"FATAL 0A000", "Closed"}},
		"an unknown option": {3 << 16, []string{"absent", "1"}, []string{"FATAL 42704", "Closed"}},
		"replication":       {3 << 16, []string{"replication", "database"}, []string{"FATAL 0A000", "Closed"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, replies := server.startUp(t, test.version, test.parameters...)
			expect(t, replies, test.want...)
		})
	}
}

func TestResetReturnsToTheSettingsOfTheLogin(t *testing.T) {
	c := start(t).connect(t, "TimeZone", "Asia/Tokyo")
	expect(t, c.query("SET timezone = 'UTC'; RESET ALL; SHOW timezone"), `Row "Asia/Tokyo"`)
}

func TestEncryptionIsDeclined(t *testing.T) {
	server := start(t)
	c := server.dial(t)
	for _, request := range []pgproto3.FrontendMessage{&pgproto3.GSSEncRequest{}, &pgproto3.SSLRequest{}} {
		c.write(request)
		answer := make([]byte, 1)
		if _, err := io.ReadFull(c.conn, answer); err != nil || answer[0] != 'N' {
			t.Fatalf("%T: %q, %v", request, answer, err)
		}
	}
	expect(t, c.startUp(server, pgproto3.ProtocolVersion30), "Ready I")
}

func TestLengthsAreBounded(t *testing.T) {
	server := start(t)
	for c, bytes := range map[*client]string{server.dial(t): "GET / HTTP/1.1\r\n\r\n", server.connect(t): "Q\x7f\xff\xff\xff"} {
		if _, err := io.WriteString(c.conn, bytes); err != nil {
			t.Fatal(err)
		}
		expect(t, c.until("Ready"), "FATAL 08P01", "Closed")
	}
	long := strings.Repeat("x", 3<<20)
	expect(t, server.connect(t).query("SELECT '"+long+"'"), `Row "`+long+`"`)
}

func TestLoginTimeout(t *testing.T) {
	server := start(t, "--login-timeout", "1s")
	in, silent := server.connect(t), server.dial(t)
	expect(t, silent.until("Ready"), "Closed")
	expect(t, in.query("SELECT 1"), "Ready I")
}

func TestConnectionLimit(t *testing.T) {
	server := start(t, "--max-connections", "2")
	first, second := server.connect(t), server.connect(t)
	_, replies := server.startUp(t, pgproto3.ProtocolVersion30)
	expect(t, replies, "FATAL 53300", "Closed")

	// A cancel request gets through all the same.
	first.send("query SELECT pg_sleep(600)")
	await(t, second, "pg_sleep")
	server.cancel(t, first.key)
	expect(t, first.until("Ready"), "ERROR 57014")

	first.write(&pgproto3.Terminate{})
	expect(t, first.until("Ready"), "Closed")
	expect(t, server.connect(t).query("SHOW max_connections"), `Row "2"`)
}

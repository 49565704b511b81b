// Package protocol tests the real binary message by message.
//
// The transcripts under testdata/postgres are recorded from PostgreSQL 18:
//
//	WEIR_TEST_POSTGRES=postgres://postgres@127.0.0.1:5432/postgres \
//		go test ./tests/protocol -run Transcripts/postgres -postgres -rewrite
//
// Those under testdata/weir use streams, or show where weir differs.
package protocol

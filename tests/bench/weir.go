package main

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/weirdb/weir/tests/harness"
)

// weir runs with its defaults, and one target, "files", for the streams that name it.
var weir = &system{name: "weir", start: func(t *trial) (database, error) {
	db := &weirServer{
		socket: socket{ctx: t.ctx},
		server: harness.Server{Dir: t.dir, Config: harness.Config{Deployment: "export:\n  files: {type: csv, dir: export}\n"}},
	}
	return db, db.start()
}}

type weirServer struct {
	socket
	server harness.Server
	pid    int
}

func (w *weirServer) start() error {
	if err := w.server.Start(); err != nil {
		return err
	}
	w.url, w.pid = w.server.URL(), w.server.PID()
	return nil
}

func (w *weirServer) PID() int { return w.pid }

func (w *weirServer) Close() error {
	w.hangUp()
	if err := w.server.Stop(); err != nil {
		return errors.Join(err, errors.New(w.server.Log()))
	}
	return nil
}

// A socket is the client's end of a database that speaks PostgreSQL's protocol. It connects when first used.
type socket struct {
	ctx  context.Context
	url  string
	conn *pgx.Conn
}

func (s *socket) URL() string { return s.url }

func (s *socket) Exec(statements string) error {
	_, err := s.Query(statements)
	return err
}

func (s *socket) Query(query string) (rows []string, err error) {
	if s.conn == nil {
		if s.conn, err = pgx.Connect(s.ctx, s.url); err != nil {
			return nil, err
		}
	}
	results, err := s.conn.PgConn().Exec(s.ctx, query).ReadAll()
	for _, result := range results {
		rows = append(rows, harness.Lines(result, "\t")...)
	}
	return rows, err
}

func (s *socket) hangUp() {
	if s.conn != nil {
		_ = s.conn.Close(s.ctx) // The server is about to stop.
		s.conn = nil
	}
}

// restart stops weir, by SIGKILL if it is to crash, and measures the seconds from a new start to the answer of a query.
func restart(crash bool, query string) step {
	return func(t *trial) (float64, error) {
		w := t.db.(*weirServer)
		if crash {
			w.server.Kill()
		}
		if err := w.Close(); err != nil {
			return 0, err
		}
		start := time.Now()
		if err := w.start(); err != nil {
			return 0, err
		}
		err := w.Exec(query)
		return time.Since(start).Seconds(), err
	}
}

// watchingDisk does work, and notes the peak size of weir's data folder meanwhile.
func watchingDisk(work step) step {
	return func(t *trial) (float64, error) {
		dir := t.db.(*weirServer).server.DataDir()
		peak := watch(10*time.Millisecond, func() int64 { return sizeOf(dir) })
		defer func() { t.disk = peak() }()
		return work(t)
	}
}

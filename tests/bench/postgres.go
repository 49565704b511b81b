package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// postgresSettings keep commits durable, the data in memory, and checkpoints out of the timed work.
var postgresSettings = []string{
	"fsync=on", "synchronous_commit=on",
	"shared_buffers=1GB", "work_mem=256MB", "maintenance_work_mem=512MB", "random_page_cost=1.1", "jit=off",
	"wal_level=minimal", "max_wal_senders=0", "min_wal_size=1GB", "max_wal_size=8GB", "checkpoint_timeout=1h",
}

// postgres runs only during its own turns. They share one folder, so that it
// reuses its log files as a server long in use does.
var postgres = &system{name: "PostgreSQL", start: func(t *trial) (database, error) {
	db := &postgresServer{socket: socket{ctx: t.ctx}, dir: filepath.Join(t.scratch, "postgres")}
	if _, err := t.postgresProgram("postgres"); err != nil {
		return nil, err
	}
	if err := db.start(); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}}

type postgresServer struct {
	socket
	dir string
	pid int
}

func (p *postgresServer) start() (err error) {
	p.url, err = output(context.Background(), ciScript("postgres"), append([]string{"start", p.dir}, postgresSettings...)...)
	if err != nil {
		return err
	}
	lockFile, err := os.ReadFile(filepath.Join(p.dir, "data", "postmaster.pid"))
	if err != nil {
		return err
	}
	if _, err := fmt.Fscan(strings.NewReader(string(lockFile)), &p.pid); err != nil {
		return err
	}
	return p.Exec("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
}

func (p *postgresServer) PID() int { return p.pid }

func (p *postgresServer) Close() error {
	p.hangUp()
	_, err := output(context.Background(), ciScript("postgres"), "stop", p.dir)
	return err
}

// settle lets PostgreSQL start on loaded tables with statistics, hint bits and no dirty pages.
func settle(t *trial) (float64, error) {
	return 0, errors.Join(t.db.Exec("VACUUM (FREEZE, ANALYZE)"), t.db.Exec("CHECKPOINT"))
}

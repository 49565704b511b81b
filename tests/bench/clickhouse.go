package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed clickhouse.py
var clickhouseProgram string

const (
	// clickhouseSettings are the fastest known for a bulk load on two cores.
	clickhouseSettings = "date_time_input_format = 'basic', max_insert_threads = 2, parallel_view_processing = 1, optimize_on_insert = 0"
	// clickhouseDurable ends the definition of a table whose inserts are on disk when they return.
	clickhouseDurable = " SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;"
)

// clickhouse is the embedded build, in a Python process of its own.
var clickhouse = &system{name: "ClickHouse", start: func(t *trial) (database, error) {
	python, err := t.installed("chdb", "WEIR_TEST_CHDB")
	if err != nil {
		return nil, err
	}
	c := &clickhouseProcess{command: exec.CommandContext(t.ctx, python, "-c", clickhouseProgram, filepath.Join(t.dir, "data"))}
	c.command.Dir, c.command.Env, c.command.Stderr = t.dir, append(os.Environ(), "TZ=UTC"), os.Stderr
	if c.requests, err = c.command.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := c.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.answers = json.NewDecoder(answers)
	return c, c.command.Start()
}}

type clickhouseProcess struct {
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *json.Decoder
}

func (c *clickhouseProcess) Exec(statements string) error {
	_, err := c.Query(statements)
	return err
}

func (c *clickhouseProcess) Query(query string) ([]string, error) {
	if err := json.NewEncoder(c.requests).Encode(query); err != nil {
		return nil, err
	}
	var answer struct{ Rows, Error string }
	if err := c.answers.Decode(&answer); err != nil {
		return nil, err
	}
	if answer.Error != "" {
		return nil, errors.New(answer.Error)
	}
	return strings.FieldsFunc(answer.Rows, func(r rune) bool { return r == '\n' }), nil
}

func (c *clickhouseProcess) URL() string { return "" }

func (c *clickhouseProcess) PID() int { return c.command.Process.Pid }

func (c *clickhouseProcess) Close() error { return errors.Join(c.requests.Close(), c.command.Wait()) }

// insertFile has ClickHouse read a CSV file by itself, with no socket between.
func insertFile(table string, data dataset) step {
	return loading(data, func(t *trial, path string) error { return t.db.Exec(insertFileStatement(table, path, data)) })
}

func insertFileStatement(table, path string, data dataset) string {
	return fmt.Sprintf("INSERT INTO %s SELECT * FROM file('%s', CSV, '%s') SETTINGS %s", table, path, data.structure, clickhouseSettings)
}

// warmUp does ClickHouse's work once and empties its tables, so that loading
// its code, starting its threads and growing its heap do not count against it.
func warmUp(work step, tables ...string) []step {
	steps := []step{work}
	for _, table := range tables {
		steps = append(steps, execute("TRUNCATE TABLE "+table))
	}
	return steps
}

package main

import (
	"errors"
	"log/slog"
	"os"
)

// A logFormat is the value of --log-format.
type logFormat string

const (
	textLog logFormat = "text"
	jsonLog logFormat = "json"
)

func (f *logFormat) String() string { return string(*f) }
func (f *logFormat) Type() string   { return "format" }

func (f *logFormat) Set(text string) error {
	if *f = logFormat(text); *f != textLog && *f != jsonLog {
		return errors.New("use text or json")
	}
	return nil
}

// logger writes a line for each event to standard error.
func (f *logFormat) logger(level slog.Level) *slog.Logger {
	if *f == jsonLog {
		return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	}
	return newLogger(level)
}

// errLogged ends a command whose failure needs no more words.
var errLogged = errors.New("see the log")

// report keeps a JSON log free of plain text, by making an event of the error that ends the server.
func (f *logFormat) report(err error) error {
	if err == nil || *f != jsonLog {
		return err
	}
	f.logger(slog.LevelError).Error("cannot serve", "error", err)
	return errLogged
}

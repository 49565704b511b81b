package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"

	"github.com/weirdb/weir/sql/script"
)

const greeting = `End a statement with a semicolon. Ctrl-C stops one, and Ctrl-D or \q quits.`

var (
	quit = regexp.MustCompile(`^\s*(\\q|quit|exit)[\s;]*$`)
	// transactionMarks are psql's.
	transactionMarks = map[byte]string{'T': "*", 'E': "!"}
)

// Converse runs what is typed at a terminal. Only the loss of the connection or of the terminal ends it with an error.
func (r *Runner) Converse(ctx context.Context, in *os.File) error {
	r.terminal = &terminal{in: in, Writer: r.Out}
	fmt.Fprintln(r.Log, greeting)
	for {
		text, err := r.readStatements()
		switch {
		case errors.Is(err, errInterrupted):
			continue
		case errors.Is(err, errLongLine):
			fmt.Fprintln(r.Log, err)
			continue
		case errors.Is(err, io.EOF), quit.MatchString(text):
			return nil
		case err != nil:
			return err
		}
		if err := r.runTyped(ctx, text); r.Conn.IsClosed() {
			return err
		} else if err != nil {
			fmt.Fprintln(r.Log, err)
		}
	}
}

// readStatements reads lines until they leave no statement open.
func (r *Runner) readStatements() (text string, err error) {
	for stage := "="; ; stage = "-" {
		line, err := r.terminal.readLine("weir" + stage + transactionMarks[r.Conn.TxStatus()] + "> ")
		if text += line; err != nil || quit.MatchString(text) || script.IsWhole(text) {
			return text, err
		}
	}
}

// runTyped runs text as a script with no name, and has the server cancel it at Ctrl-C.
func (r *Runner) runTyped(ctx context.Context, text string) error {
	interrupts, canceled := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		defer close(canceled)
		for range interrupts {
			signal.Stop(interrupts) // A second one ends the process, in case the server does not answer.
			_ = r.Conn.CancelRequest(ctx)
		}
	}()
	err := r.Script(ctx, "", strings.NewReader(text))
	signal.Stop(interrupts)
	close(interrupts)
	<-canceled // A late request would hit the next statement.
	return err
}

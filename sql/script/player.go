package script

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weirdb/weir/sql"
)

// A Session runs the SQL of a script. An error of the database is a *sql.Error
// whose Position counts the bytes of the statement.
type Session interface {
	// Run runs a statement of the script. A COPY FROM STDIN reads from data.
	Run(statement string, data *Scanner) error
	// Control runs a statement that begins or ends a transaction or a savepoint, and shows nothing of it.
	Control(statement string) error
	InTransaction() bool
	Echo(line string) error
}

// A Failure is an error at a line of a script.
type Failure struct {
	File string
	Line int
	Err  error

	skippable bool
}

// Error gives no place in a script that has no name.
func (f *Failure) Error() string {
	if f.File == "" {
		return f.Err.Error()
	}
	return fmt.Sprintf("%s:%d: %v", f.File, f.Line, f.Err)
}

func (f *Failure) Unwrap() error { return f.Err }

// A Player runs scripts, up to the first statement that fails. Its errors, but for
// a first script that cannot be opened, are a *Failure.
type Player struct {
	Session Session
	// SkipUnsupported leaves out what fails with 0A000, and what needs an object that was left out.
	SkipUnsupported bool
	// Skipped lists what has been left out.
	Skipped []*Failure

	// absent has the names of what the skipped statements would have created.
	absent []string
	// open are the files that are being read, the outermost first.
	open []fs.FileInfo
}

// PlayFile runs the script in a file.
func (p *Player) PlayFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder, not a script", path)
	case slices.ContainsFunc(p.open, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
		return fmt.Errorf("%s includes itself", path)
	case len(p.open) == sql.MaxScriptDepth:
		return fmt.Errorf("scripts can include one another %d deep at most", sql.MaxScriptDepth)
	default:
		p.open = append(p.open, info)
	}
	defer func() { p.open = p.open[:len(p.open)-1] }()
	return p.Play(path, file)
}

// Play runs a script. What it includes is looked for beside its name.
func (p *Player) Play(name string, source io.Reader) error {
	return (&reading{p, name, NewScanner(source)}).play()
}

// A reading is a Player's place in one script.
type reading struct {
	*Player
	name    string
	scanner *Scanner
}

// play runs statements up to the end of the script, or of the inline batch that is open.
func (r *reading) play() error {
	for {
		statement, err := r.scanner.Next()
		switch {
		case errors.Is(err, io.EOF) && r.scanner.batchTag != "":
			return fmt.Errorf("the script ends before the line %s that closes this batch", r.scanner.batchTag)
		case errors.Is(err, io.EOF), statement.Kind == BatchEnd:
			return nil
		case err == nil:
			err = r.obey(statement)
		}
		if failure, placed := errors.AsType[*Failure](err); placed {
			return failure
		}
		if err != nil {
			failure := &Failure{File: r.name, Line: lineOf(err, statement), Err: err}
			if !r.skip(statement, failure) {
				return failure
			}
		}
	}
}

func (r *reading) obey(statement Statement) error {
	switch statement.Kind {
	case File:
		return r.include(statement.Text)
	case Echo:
		return r.Session.Echo(strings.TrimSpace(statement.Text[len("echo"):]))
	case Exec:
		call, err := callOf(statement.Text)
		if err != nil {
			return err
		}
		return r.run(call)
	default:
		return r.run(statement.Text)
	}
}

func (r *reading) run(text string) error {
	run := func() error { return r.Session.Run(text, r.scanner) }
	if r.SkipUnsupported && r.Session.InTransaction() && !controlsTransaction(text) {
		return r.atomically(run) // A failure must leave the transaction fit to go on.
	}
	return run()
}

// include obeys `file [-batch] NAME..` and `file -inlinebatch TAG`.
func (r *reading) include(directive string) error {
	list, err := arguments(directive)
	if err != nil {
		return err
	}
	option := ""
	if len(list) > 0 && !list[0].quoted && strings.HasPrefix(list[0].text, "-") {
		option, list = strings.ToLower(list[0].text), list[1:]
	}
	switch {
	case option == "" && len(list) > 0:
		return r.playFiles(list)
	case option == "-batch" && len(list) > 0:
		return r.atomically(func() error { return r.playFiles(list) })
	case option != "-inlinebatch" || len(list) != 1 || list[0].text == "":
		return errors.New("write file NAME, file -batch NAME or file -inlinebatch TAG")
	case r.scanner.batchTag != "":
		return fmt.Errorf("the line %s must close the batch above before another opens", r.scanner.batchTag)
	}
	r.scanner.batchTag = list[0].text
	defer func() { r.scanner.batchTag = "" }()
	return r.atomically(r.play)
}

// playFiles finds each script beside the one that names it, or else in the working folder.
func (r *reading) playFiles(names []argument) error {
	for _, name := range names {
		path := name.text
		if beside := filepath.Join(filepath.Dir(r.name), path); !filepath.IsAbs(path) {
			if _, err := os.Stat(beside); err == nil {
				path = beside
			}
		}
		if err := r.PlayFile(path); err != nil {
			return err
		}
	}
	return nil
}

// atomically keeps all of what run does, or nothing.
func (p *Player) atomically(run func() error) error {
	begin, keep, undo := "BEGIN", "COMMIT", "ROLLBACK"
	if p.Session.InTransaction() {
		begin, keep, undo = "SAVEPOINT weir_script", "RELEASE weir_script", "ROLLBACK TO weir_script; RELEASE weir_script"
	}
	if err := p.Session.Control(begin); err != nil {
		return err
	}
	if err := run(); err != nil {
		_ = p.Session.Control(undo) // If that fails too, so does whatever comes next.
		return err
	}
	return p.Session.Control(keep)
}

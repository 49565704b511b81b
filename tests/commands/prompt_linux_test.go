package commands

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/weirdb/weir/tests/harness"
)

// A screen is the other side of a command's terminal.
type screen struct {
	*testing.T
	pty    *os.File
	unseen string
}

func onTerminal(t *testing.T, command *exec.Cmd) *screen {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	check(err)
	s := &screen{T: t, pty: os.NewFile(uintptr(fd), "pty")}
	t.Cleanup(func() { s.pty.Close() })
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	check(err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	defer tty.Close()
	command.Stdin, command.Stdout, command.Stderr = tty, tty, tty
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	check(command.Start())
	return s
}

// enter types keys, and waits for each text in turn.
func (s *screen) enter(keys string, texts ...string) {
	s.Helper()
	if _, err := s.pty.WriteString(keys); err != nil {
		s.Fatal(err)
	}
	_ = s.pty.SetReadDeadline(time.Now().Add(time.Minute))
	for _, text := range texts {
		for buffer := make([]byte, 4096); !strings.Contains(s.unseen, text); {
			n, err := s.pty.Read(buffer)
			if s.unseen += string(buffer[:n]); err != nil {
				s.Fatalf("after %q, no %q in %q: %v", keys, text, s.unseen, err)
			}
		}
		_, s.unseen, _ = strings.Cut(s.unseen, text)
	}
}

func TestSQLPromptsAtATerminal(t *testing.T) {
	const prompt, up, ctrlC, ctrlD = "weir=> ", "\x1b[A", "\x03", "\x04"
	server := harness.Serve(t, harness.Config{})
	command := weir(t, "sql", "--url", server.URL())
	s := onTerminal(t, command)
	s.enter("", prompt)
	s.enter("SELEC 1;\r", "\nERROR: syntax error", prompt)
	s.enter("\\d\r", "is a command of psql", prompt)
	s.enter("CREATE TABLE t (n int,\r", "weir-> ")
	s.enter("s\ttext); SELECT ';\r';\r", "CREATE TABLE", "(1 row)", prompt)
	s.enter("COPY t FROM STDIN;\r1\té\r2\tb\r\\.\r", "COPY 2", prompt)
	s.enter("DELETE FROM t\r", "weir-> ")
	s.enter(ctrlC, prompt)
	s.enter("SELECT string_agg(n || s, '+' ORDER BY n) FROM t;\r", "1é+2b", prompt)
	s.enter(up+"\r", "1é+2b", prompt)
	s.enter("LISTEN c; NOTIFY c, 'hello';\r", "Notification on c: hello", prompt)
	s.enter("SUBSCRIBE TABLE t;\r", "mark")
	s.enter(ctrlC, "57014", prompt)
	s.enter("SELECT 1"+strings.Repeat(" ", 4100)+"+ 1;\r", "put this in a file", prompt)
	s.enter("BEGIN;\r", "weir=*> ")
	s.enter("SELECT 1/0;\r", "weir=!> ")
	s.enter("ROLLBACK;\r", prompt)
	s.enter(ctrlD)
	if err := command.Wait(); err != nil {
		t.Error(err)
	}

	command = weir(t, "sql", "--url", server.URL())
	s = onTerminal(t, command)
	s.enter("", prompt)
	s.enter("SELECT pg_terminate_backend(pg_backend_pid()); SELECT 1;\r", "weir: ")
	if command.Wait() == nil {
		t.Error("a lost connection is no failure")
	}
}

func TestLoadDoesNotWaitAtATerminal(t *testing.T) {
	command := weir(t, "load", "bid")
	onTerminal(t, command).enter("", "name a file")
	if command.Wait() == nil {
		t.Error("it succeeded")
	}
}

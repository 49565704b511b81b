package harness

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// patience bounds a wait for something that should take a moment. It is no measure of speed.
const patience = 2 * time.Minute

var readyLine = regexp.MustCompile(`msg=ready listen=(\S+) http=(\S+).*\n`)

// Config says how to run a server.
type Config struct {
	// Deployment is the text of the deployment file, which goes in the server's Dir.
	Deployment string
	// Args are more arguments for weir serve, and Env more variables.
	Args, Env []string
	// Dialled says that clients go on dialling it after a kill. It then gets a port that no other server takes.
	Dialled bool
}

// A Server is a weir process on free loopback ports. It can be stopped and started again.
type Server struct {
	Config
	// Dir is its working folder, which holds the data folder, "data".
	Dir string
	// Address and HTTPAddress change at each start.
	Address, HTTPAddress string

	command *exec.Cmd
	exited  chan struct{}
	log     logBuffer
}

// Start runs the server, and returns once it takes connections.
func (s *Server) Start() error {
	binary, err := Binary()
	if err != nil {
		return err
	}
	address := "127.0.0.1:0"
	if s.Dialled {
		if address, err = quietAddress(); err != nil {
			return err
		}
	}
	args := []string{"serve", "--data", s.DataDir(), "--listen", address, "--http", "127.0.0.1:0"}
	if s.Deployment != "" {
		file := filepath.Join(s.Dir, "deployment.yaml")
		if err := os.WriteFile(file, []byte(s.Deployment), 0o600); err != nil {
			return err
		}
		args = append(args, "--deployment", file)
	}
	ready := s.log.expect(readyLine)
	command, exited := exec.Command(binary, append(args, s.Args...)...), make(chan struct{})
	command.Dir, command.Env, command.Stdout, command.Stderr = s.Dir, append(CleanEnv(), s.Env...), &s.log, &s.log
	if err := command.Start(); err != nil {
		return err
	}
	s.command, s.exited = command, exited
	go func() {
		_ = command.Wait() // Stop reads the outcome.
		close(exited)
	}()
	select {
	case addresses := <-ready:
		s.Address, s.HTTPAddress = addresses[0], addresses[1]
		return nil
	case <-exited:
	case <-time.After(patience):
	}
	s.Kill()
	return fmt.Errorf("weir did not start:\n%s", s.Log())
}

// CleanEnv returns the environment without the variables that would steer weir or its clients.
func CleanEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "WEIR_") || strings.HasPrefix(variable, "PG")
	})
}

// Stop sends SIGTERM, and fails unless the server exits cleanly. It does nothing to a stopped server.
func (s *Server) Stop() error {
	if s.command == nil {
		return nil
	}
	command := s.command
	_ = command.Process.Signal(syscall.SIGTERM) // If it has died, its exit status says so.
	select {
	case <-s.exited:
	case <-time.After(patience):
	}
	if s.Kill(); !command.ProcessState.Success() {
		return errors.New("weir did not stop cleanly: " + command.ProcessState.String())
	}
	return nil
}

// Kill sends SIGKILL, and waits for the process to end.
func (s *Server) Kill() {
	if s.command != nil {
		_ = s.command.Process.Kill() // It may have ended already.
		<-s.exited
		s.command = nil
	}
}

// PID returns the id of the running process.
func (s *Server) PID() int { return s.command.Process.Pid }

// DataDir returns the data folder.
func (s *Server) DataDir() string { return filepath.Join(s.Dir, "data") }

// URL returns the connection string of the superuser.
func (s *Server) URL() string { return "postgres://weir@" + s.Address + "/weir?sslmode=disable" }

// Log returns all that the server has printed, over all its starts.
func (s *Server) Log() string { return s.log.String() }

type logBuffer struct {
	mu      sync.Mutex
	text    bytes.Buffer
	from    int
	pattern *regexp.Regexp
	ready   chan []string
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// expect returns a channel that gets the groups of the next match.
func (l *logBuffer) expect(pattern *regexp.Regexp) <-chan []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.from, l.pattern, l.ready = l.text.Len(), pattern, make(chan []string, 1)
	return l.ready
}

func (l *logBuffer) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text.Write(data)
	if l.ready != nil {
		if match := l.pattern.FindStringSubmatch(l.text.String()[l.from:]); match != nil {
			l.ready <- match[1:]
			l.ready = nil
		}
	}
	return len(data), nil
}

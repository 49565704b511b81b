//go:build peers && linux

package targets

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/weirdb/weir/tests/harness"
)

// A tracer follows the system calls of a server, so that it can be killed at an
// exact step with no hook in the product. A step is a call that changes a file
// or sends on a socket. A sync is none, since SIGKILL loses no written byte.
type tracer struct {
	pid int
	// file is the deployment file, which gets the text of deployment once the server is ready.
	file, deployment string
	counting, killed bool
	steps            int
}

// deliverUntil starts a server with no target, declares its target by a reload, and
// stops it cleanly, which delivers the backlog. After so many steps it sends SIGKILL.
func deliverUntil(server *harness.Server, steps int) (killed bool, err error) {
	binary, err := harness.Binary()
	if err != nil {
		return false, err
	}
	tr := &tracer{file: filepath.Join(server.Dir, "traced.yaml"), deployment: server.Deployment, steps: steps}
	if err := os.WriteFile(tr.file, nil, 0o600); err != nil {
		return false, err
	}
	command := exec.Command(binary, "serve", "--data", server.DataDir(), "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--deployment", tr.file)
	command.Env, command.SysProcAttr = harness.CleanEnv(), &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	runtime.LockOSThread() // Only the thread that starts a process may trace it.
	defer runtime.UnlockOSThread()
	if err := command.Start(); err != nil {
		return false, err
	}
	tr.pid = command.Process.Pid
	err = tr.follow()
	_ = command.Process.Kill() // It has ended, unless following failed.
	return tr.killed, errors.Join(err, command.Process.Release())
}

func (tr *tracer) follow() error {
	for {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-tr.pid, &status, unix.WALL, nil)
		signal := 0
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return err
		case !status.Stopped() && thread != tr.pid:
			continue
		case !status.Stopped() && (tr.killed || status.ExitStatus() == 0):
			return nil
		case !status.Stopped():
			return fmt.Errorf("the traced server ended with status %d", status.ExitStatus())
		case status.StopSignal() == unix.SIGTRAP|0x80:
			err = tr.inspect(thread)
		case status.StopSignal() == unix.SIGTRAP && status.TrapCause() == 0: // The program has been loaded.
			err = unix.PtraceSetOptions(thread, unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_EXITKILL)
		case status.StopSignal() != unix.SIGTRAP && status.StopSignal() != unix.SIGSTOP:
			signal = int(status.StopSignal())
		}
		// A thread is gone at once when its process ends.
		if err = errors.Join(err, unix.PtraceSyscall(thread, signal)); err != nil && !errors.Is(err, unix.ESRCH) {
			return err
		}
	}
}

// A call is the start of the kernel's ptrace_syscall_info.
type call struct {
	op     uint8
	_      [23]byte
	number uint64
	args   [6]uint64
}

func (tr *tracer) inspect(thread int) error {
	var c call
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(c), uintptr(unsafe.Pointer(&c)), 0, 0)
	switch {
	case errno != 0:
		return errno
	case c.op != unix.PTRACE_SYSCALL_INFO_ENTRY || tr.killed:
		return nil
	case c.number == unix.SYS_WRITE && c.args[0] == 2:
		line := make([]byte, c.args[2])
		_, err := unix.PtracePeekData(thread, uintptr(c.args[1]), line)
		return errors.Join(err, tr.logged(line))
	case !tr.counting || !tr.isStep(c):
		return nil
	}
	if tr.steps--; tr.steps < 0 {
		tr.killed = true
		return unix.Kill(tr.pid, unix.SIGKILL)
	}
	return nil
}

func (tr *tracer) logged(line []byte) error {
	switch {
	case bytes.Contains(line, []byte("msg=ready")):
		tr.counting = true
		return errors.Join(os.WriteFile(tr.file, []byte(tr.deployment), 0o600), unix.Kill(tr.pid, unix.SIGHUP))
	case bytes.Contains(line, []byte("msg=reloaded")):
		return unix.Kill(tr.pid, unix.SIGTERM)
	case bytes.Contains(line, []byte("level=ERROR")):
		return errors.New(string(line))
	}
	return nil
}

func (tr *tracer) isStep(c call) bool {
	switch c.number {
	case unix.SYS_PWRITE64, unix.SYS_FTRUNCATE, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_UNLINKAT, unix.SYS_MKDIRAT:
		return true
	case unix.SYS_OPENAT:
		return c.args[2]&unix.O_CREAT != 0
	case unix.SYS_WRITE, unix.SYS_WRITEV:
		name, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", tr.pid, c.args[0]))
		return !strings.HasPrefix(name, "anon_inode:") // Go wakes its poller by such a write.
	}
	return false
}

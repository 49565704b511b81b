package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/weirdb/weir/tests/harness"
)

// installed returns the path that .ci/install gives for a part, which it installs if need be.
func (l *lab) installed(part, variable string) (string, error) {
	if l.paths[variable] == "" {
		const script = `variables=$("$1" "$2") && eval "$variables" && printenv "$3"`
		command := exec.CommandContext(l.ctx, "bash", "-c", script, "bash", ciScript("install"), part, variable)
		command.Stderr = os.Stderr
		printed, err := command.Output()
		if err != nil {
			return "", fmt.Errorf("install %s: %w", part, err)
		}
		l.paths[variable] = strings.TrimSpace(string(printed))
	}
	return l.paths[variable], nil
}

// postgresProgram returns the path of one of PostgreSQL's programs, such as pgbench.
func (l *lab) postgresProgram(name string) (string, error) {
	dir, err := l.installed("postgres", "WEIR_TEST_POSTGRES_BIN")
	return filepath.Join(dir, name), err
}

func ciScript(name string) string { return filepath.Join(harness.Root(), ".ci", name) }

// output runs a program, and returns what it prints. If it fails, the error has its complaints.
func output(ctx context.Context, program string, args ...string) (string, error) {
	var complaints strings.Builder
	command := exec.CommandContext(ctx, program, args...)
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%.2000s", filepath.Base(program), err, &complaints)
	}
	return strings.TrimSpace(string(printed)), nil
}

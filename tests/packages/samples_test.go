package packages

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/weirdb/weir/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// shell runs a script in a folder, and its output must match a pattern.
func shell(t *testing.T, dir, script, pattern string, variables ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script)
	command.Dir, command.Env = dir, append(harness.CleanEnv(), variables...)
	output, err := command.CombinedOutput()
	if err != nil || !regexp.MustCompile("(?s)"+pattern).Match(output) {
		t.Fatalf("%s: %v; want %s in:\n%s", script, err, pattern, output)
	}
}

func TestTheDeploymentFileIsValidWithAndWithoutItsOptions(t *testing.T) {
	binary, err := harness.Binary()
	if err != nil {
		t.Fatal(err)
	}
	certificate, _ := harness.Certificate(t)
	dir, variables := filepath.Dir(certificate), []string{"weir=" + binary, "sample=" + filepath.Join(harness.Root(), "deploy/weir.yaml")}
	shell(t, dir, `"$weir" check "$sample"`, `/var/lib/weir/data.*ok`, variables...)
	shell(t, dir, `sed -E 's/^#([a-z]|  [a-z]|    [a-z]|      A)/\1/' "$sample" >all.yaml; WAREHOUSE_PASSWORD=a HOOK_TOKEN=b "$weir" check all.yaml`,
		`tls.*archive.*hook.*warehouse.*ok`, variables...)
}

func TestComposeMountsWhatExists(t *testing.T) {
	text, err := os.ReadFile("../../deploy/compose.yaml")
	if err != nil {
		t.Fatal(err)
	}
	type service struct{ Volumes []string }
	var compose struct {
		Services map[string]service
		Volumes  map[string]any
	}
	if err := yaml.Unmarshal(text, &compose); err != nil || len(compose.Services["weir"].Volumes) == 0 {
		t.Fatalf("%+v: %v", compose, err)
	}
	for name, service := range compose.Services {
		for _, mount := range service.Volumes {
			source, _, _ := strings.Cut(mount, ":")
			_, declared := compose.Volumes[source]
			if _, err := os.Stat(filepath.Join("../../deploy", source)); err != nil && !declared {
				t.Errorf("%s mounts %s: %v", name, source, err)
			}
		}
	}
}

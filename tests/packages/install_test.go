//go:build peers

package packages

import (
	"runtime"
	"testing"

	"github.com/weirdb/weir/tests/harness"
)

const demoOutput = `rows/s.*brass sextant.*item_id,bidder_id`

// cloned returns a folder with "clone" in it: a tagged commit of the working tree, fetched by URL.
func cloned(t *testing.T) string {
	dir := t.TempDir()
	shell(t, dir, `
		git init -q --bare origin
		origin() { git --git-dir origin --work-tree "$root" -c user.name=test -c user.email=test@example.com "$@"; }
		origin add --all && origin commit -qm Release && origin tag v1.2.3-rc.1
		git clone -q "file://$PWD/origin" clone`, "", "root="+harness.Root(), "GIT_CONFIG_GLOBAL=/dev/null")
	return dir
}

// With -trimpath in GOFLAGS, as .ci/run has it, the builds here take all but the linking from the cache.
func TestGoInstall(t *testing.T) {
	shell(t, cloned(t), `GOBIN=$PWD/bin go -C clone install ./cmd/weir; rm -rf clone origin; bin/weir demo`, demoOutput)
}

func TestRelease(t *testing.T) {
	dir := cloned(t)
	check := func(script, pattern string) {
		t.Helper()
		shell(t, dir, script, pattern, "arch="+runtime.GOARCH)
	}
	check(`! clone/deploy/release out plan9/386`, "is not linux or darwin")
	check(`clone/deploy/release out linux/$arch; rm -rf clone origin; cd out; sha256sum --check SHA256SUMS`, `tar.gz: OK.*deb: OK`)
	check(`tar -xf out/*.tar.gz; cd weir_1.2.3-rc.1_linux_$arch; ./weir version; ls docs/running.md deploy/weir.service completion/weir.zsh`, `^weir v1.2.3-rc.1\n`)

	check(`dpkg-deb --field out/*.deb Version Architecture`, `1\.2\.3~rc\.1\n.*`+runtime.GOARCH)
	check(`dpkg-deb --contents out/*.deb`, `-rw------- root/root[^\n]*/etc/weir/weir.env`)
	check(`dpkg-deb --raw-extract out/*.deb root; root/usr/bin/weir demo`, demoOutput)
	check(`root/usr/bin/weir check root/etc/weir/weir.yaml; sed 's|^|root|' root/DEBIAN/conffiles | xargs ls`, "ok.*weir.yaml")
	check(`source root/usr/share/bash-completion/completions/weir; complete -p weir; cat root/usr/share/{zsh,fish}/vendor*/*`, `__start_weir.*#compdef weir.*complete -c weir`)
	// systemd-analyze prints what it ignores, and succeeds all the same.
	check(`sed "s|/usr/bin/weir|$PWD/root&|" root/lib/systemd/system/weir.service >weir.service; systemd-analyze verify --man=no --recursive-errors=no ./weir.service`, `^$`)

	// The package's scripts find nothing to run but stand-ins that print their arguments.
	check(`mkdir fake; for name in useradd systemctl; do printf '#!/bin/sh\necho %s "$@"\n' $name >fake/$name; done
		printf '#!/bin/sh\nexit $missing\n' >fake/getent; chmod +x fake/*`, "")
	check(`missing=2 PATH=$PWD/fake root/DEBIAN/postinst configure`, `^useradd --system [^\n]* weir\nsystemctl daemon-reload\nsystemctl try-restart`)
	check(`missing=0 PATH=$PWD/fake root/DEBIAN/postinst configure 1.0.0`, `^systemctl daemon-reload`)
	check(`PATH=$PWD/fake; root/DEBIAN/prerm upgrade; root/DEBIAN/prerm remove`, `^systemctl disable --now weir.service\n$`)
}

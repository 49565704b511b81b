package server

import "runtime/debug"

// Version returns the version that the go command stamped into the binary: a
// tag, or the commit that it was built from.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

//go:build !amd64

package aggregate

func findEntries(dst, directory []entry, groups []int32, stride int) {
	findEntriesPortable(dst, directory, groups, stride)
}

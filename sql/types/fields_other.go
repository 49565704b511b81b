//go:build !amd64

package types

func readPointed(out []pointed, walk fieldWalk, step int) { readPointedPortable(out, walk, step) }

func readTimestamps(out []int64, _ fieldWalk, _ int) (missed int) { return missAll(out) }

func readShortInts(out []int64, walk fieldWalk, step int, greatest uint64) int {
	return readShortIntsPortable(out, 0, walk, step, greatest)
}

func readLongInts([]int64, fieldWalk, int) (done int) { return 0 }

func readUUIDs([][uuidBytes]byte, fieldWalk, int) (done int) { return 0 }

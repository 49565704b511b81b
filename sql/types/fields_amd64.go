package types

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

func readPointed(out []pointed, walk fieldWalk, step int) {
	if hasAVX2 {
		readPointedAVX2(out, &walk, step, &numberTables)
	} else {
		readPointedPortable(out, walk, step)
	}
}

func readTimestamps(out []int64, walk fieldWalk, step int) (missed int) {
	if hasAVX2 {
		return readTimestampsAVX2(out, &walk, step, &timestampTables)
	}
	return missAll(out)
}

func readShortInts(out []int64, walk fieldWalk, step int, greatest uint64) (done int) {
	if fours := len(out) &^ 3; hasAVX2 && fours > 0 {
		done = readShortIntsAVX2(out[:fours], &walk, step, greatest)
	}
	return readShortIntsPortable(out, done, walk, step, greatest)
}

func readLongInts(out []int64, walk fieldWalk, step int) (done int) {
	if hasAVX2 {
		return readLongIntsAVX2(out, &walk, step, &numberTables)
	}
	return 0
}

func readUUIDs(out [][uuidBytes]byte, walk fieldWalk, step int) (done int) {
	if hasAVX2 {
		return readUUIDsAVX2(out, &walk, step, &uuidGather)
	}
	return 0
}

// No kernel accepts an empty out.

// readLongIntsAVX2 stops before the first field that is not a bigint of digits alone.
//
//go:noescape
func readLongIntsAVX2(out []int64, walk *fieldWalk, step int, tables *numberConstants) (done int)

// readUUIDsAVX2 stops before the first field that does not have groups of 8, 4, 4, 4 and 12 digits.
//
//go:noescape
func readUUIDsAVX2(out [][uuidBytes]byte, walk *fieldWalk, step int, gather *[2][32]byte) (done int)

// readShortIntsAVX2 takes four fields at a time, and stops before the first four of which one is not short.
//
//go:noescape
func readShortIntsAVX2(out []int64, walk *fieldWalk, step int, greatest uint64) (done int)

//go:noescape
func readPointedAVX2(out []pointed, walk *fieldWalk, step int, tables *numberConstants)

//go:noescape
func readTimestampsAVX2(out []int64, walk *fieldWalk, step int, tables *timestampConstants) (missed int)

// zeroLane is the index with which a byte shuffle gives a zero.
const zeroLane = 0x80

// uuidGather picks a uuid's digits: first from its first and last 16 bytes, then from the 32 after its first two.
var uuidGather = func() [2][32]byte {
	const z = zeroLane
	return [2][32]byte{
		{0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, z, z, z, 0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
		{z, z, z, z, z, z, z, z, z, z, z, z, z, z, 14, 15, 1, z, z, z, z, z, z, z, z, z, z, z, z, z, z, z},
	}
}()

type numberConstants struct {
	// The 16 bytes from align[n] on are a shuffle that moves the first n bytes to the end.
	align [2 * pointedBytes]byte
	// remove[i] is a shuffle that drops byte i, and moves those before it up. The last drops nothing.
	remove [pointedBytes + 1][pointedBytes]byte
}

var numberTables = func() (c numberConstants) {
	for lane := range pointedBytes {
		c.align[lane], c.align[pointedBytes+lane] = zeroLane, byte(lane)
		for point := range c.remove {
			c.remove[point][lane] = byte(lane)
			if lane <= point && point < pointedBytes {
				c.remove[point][lane]-- // In lane 0 this wraps, and so has zeroLane's bit.
			}
		}
	}
	return c
}()

type timestampConstants struct {
	// The text XORed with pattern is digit values and zeros, none above limits.
	// letterT is what a T then is, in place of the space.
	pattern, limits, letterT [32]byte
	// gather pairs up the digits, and weights joins each two pairs into: the year,
	// month × 256 + day, seconds up to the minute, 0, centiseconds, the rest of the fraction.
	gather  [32]byte
	weights [16]int16
	// The 32 bytes from keep[32-n] on mask the first n.
	keep [64]byte
}

var timestampTables = func() (c timestampConstants) {
	const z = zeroLane
	copy(c.pattern[:], "0000-00-00 00:00:00.000000")
	for lane, greatest := range []byte("9999-19-39 29:59:59.999999") {
		c.limits[lane] = greatest ^ c.pattern[lane]
	}
	c.letterT[dateBytes] = 'T' ^ ' '
	c.gather = [32]byte{0, 1, 2, 3, 5, 6, 8, 9, 11, 12, 14, 15, z, z, z, z, 1, 2, 4, 5, 6, 7, 8, 9, z, z, z, z, z, z, z, z}
	c.weights = [16]int16{100, 1, 256, 1, 3600, 60, 0, 0, 100, 1, 100, 1}
	for lane := range 32 {
		c.keep[lane] = 0xff
	}
	return c
}()

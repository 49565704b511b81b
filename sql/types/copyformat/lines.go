package copyformat

import "slices"

// StartLines is Start for text that needs no splitter: whole rows, each with a line feed at its end.
// No line marks the end of the data. The decoder uses the text's spare capacity.
func (d *Decoder) StartLines(text []byte) {
	d.Start(&Chunk{data: slices.Grow(text, padding), lineEnd: endLF})
}

package file

import (
	"errors"
	"sync"
	"syscall"
	"unsafe"

	"github.com/cockroachdb/pebble/v2/vfs"
)

const (
	// bulkBytes is the size of a bulk write, and of the smallest run that is worth them.
	bulkBytes = 4 << 20
	// pageBytes is what a write that bypasses the kernel's cache is aligned to, in memory and in the file.
	pageBytes = 4096
)

var bulkBuffers = sync.Pool{New: func() any {
	room := make([]byte, bulkBytes+pageBytes)
	return (*[bulkBytes]byte)(room[-uintptr(unsafe.Pointer(&room[0]))%pageBytes:])
}}

// A bulkWriter appends a long run to a file past the kernel's cache, one buffer
// in the background while the next fills. Copying into that cache and writing it
// back would cost as much as printing the rows. Until flush, nothing else may use the file.
type bulkWriter struct {
	file vfs.File
	// filling has the bytes from offset on, and writing is on its way to the disk.
	filling, writing []byte
	offset           int64
	done             sync.WaitGroup
	err              error
}

// newBulkWriter returns nil if the file cannot be written that way. The offset is a multiple of pageBytes.
func newBulkWriter(file vfs.File, offset int64) *bulkWriter {
	if setDirect(file, true) != nil {
		return nil
	}
	take := func() []byte { return bulkBuffers.Get().(*[bulkBytes]byte)[:0] }
	return &bulkWriter{file: file, offset: offset, filling: take(), writing: take()}
}

func (w *bulkWriter) append(data []byte) error {
	for len(data) > 0 {
		n := min(len(data), bulkBytes-len(w.filling))
		if w.filling, data = append(w.filling, data[:n]...), data[n:]; len(w.filling) < bulkBytes {
			break
		}
		if w.done.Wait(); w.err != nil {
			return w.err
		}
		offset := w.offset
		w.filling, w.writing, w.offset = w.writing[:0], w.filling, offset+bulkBytes
		w.done.Go(func() { w.write(w.writing, offset) })
	}
	return nil
}

func (w *bulkWriter) write(data []byte, offset int64) {
	// Some file systems take the flag, and refuse the write.
	if _, w.err = w.file.WriteAt(data, offset); errors.Is(w.err, syscall.EINVAL) && setDirect(w.file, false) == nil {
		_, w.err = w.file.WriteAt(data, offset)
	}
}

// flush writes the rest, and ends the writer's use.
func (w *bulkWriter) flush() error {
	w.done.Wait()
	if w.err = errors.Join(w.err, setDirect(w.file, false)); w.err == nil {
		w.write(w.filling, w.offset)
	}
	bulkBuffers.Put((*[bulkBytes]byte)(w.filling[:bulkBytes]))
	bulkBuffers.Put((*[bulkBytes]byte)(w.writing[:bulkBytes]))
	return w.err
}

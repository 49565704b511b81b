package session

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/weirdb/weir/sql"
)

// fileBuffer is how much of a file is read or written at a time.
const fileBuffer = 256 << 10

// A serverFile is the CopyEnd of a COPY that names a file.
type serverFile struct {
	path string
	file *os.File
	out  *bufio.Writer
}

func (f *serverFile) open(flags int, purpose string) (err error) {
	// A pipe or a device could block for ever, where nothing can cancel the wait.
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return sql.Errorf(sql.WrongObjectType, `"%s" is not a regular file`, f.path)
	}
	if f.file, err = os.OpenFile(f.path, flags, 0o644); err != nil {
		return f.failure(err, `open file "`+f.path+`" for `+purpose).
			WithHint(`COPY names a file on the server. For a file on the client, use psql's \copy.`)
	}
	return nil
}

func (f *serverFile) close() {
	if f.file != nil {
		f.file.Close()
	}
}

func (f *serverFile) CopyIn(ctx context.Context, _ int, _ bool, write func([]byte) error) error {
	if err := f.open(os.O_RDONLY, "reading"); err != nil {
		return err
	}
	for buffer := make([]byte, fileBuffer); ctx.Err() == nil; {
		n, err := f.file.Read(buffer)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return f.failure(err, "read from COPY file")
		}
		if err := write(buffer[:n]); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

func (f *serverFile) CopyOut(int, bool) error {
	if !filepath.IsAbs(f.path) {
		return sql.Errorf(sql.InvalidName, "relative path not allowed for COPY to file")
	}
	if err := f.open(os.O_WRONLY|os.O_CREATE|os.O_TRUNC, "writing"); err != nil {
		return err
	}
	f.out = bufio.NewWriterSize(f.file, fileBuffer)
	return nil
}

func (f *serverFile) CopyData(row []byte) error {
	if _, err := f.out.Write(row); err != nil {
		return f.failure(err, "write to COPY file")
	}
	return nil
}

func (f *serverFile) CopyDone() error {
	if err := errors.Join(f.out.Flush(), f.file.Close()); err != nil {
		return f.failure(err, "write to COPY file")
	}
	return nil
}

func (f *serverFile) failure(err error, action string) *sql.Error {
	code := sql.IOError
	switch {
	case errors.Is(err, fs.ErrNotExist):
		code = sql.UndefinedFile
	case errors.Is(err, fs.ErrPermission):
		code = sql.InsufficientPrivilege
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return sql.Errorf(code, "could not %s: %v", action, err)
}

package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/storage"
)

const backupSuffix = ".weirbackup"

// Backup writes a server's backup to out.
func Backup(ctx context.Context, conn *pgconn.PgConn, out io.Writer) error {
	_, err := conn.CopyTo(ctx, out, "BACKUP")
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errors.New(describe(refusal))
	}
	return err
}

// BackupTo saves a server's backup as a new file, and returns its path. In a
// folder, the file is named by the time. It has that name only once it is whole and durable.
func BackupTo(ctx context.Context, conn *pgconn.PgConn, path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, time.Now().UTC().Format("20060102T150405.000Z")+backupSuffix)
	} else if err == nil {
		return "", fmt.Errorf("%s exists, and a backup never overwrites", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".partial-")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(Backup(ctx, conn, file), file.Sync(), file.Close()); err != nil {
		return "", err
	}
	return path, errors.Join(os.Rename(file.Name(), path), storage.SyncDir(storage.Disk, filepath.Dir(path)))
}

// OpenBackup opens a backup file, or the only one in a folder.
func OpenBackup(path string) (*os.File, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return os.Open(path)
	}
	var names []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == backupSuffix {
			names = append(names, entry.Name())
		}
	}
	if len(names) != 1 {
		return nil, fmt.Errorf("%s is a folder with %d backups; name a backup's file", path, len(names))
	}
	return os.Open(filepath.Join(path, names[0]))
}

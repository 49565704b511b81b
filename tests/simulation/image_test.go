package simulation

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/weirdb/weir/storage"
	"github.com/weirdb/weir/storage/storagetest"
)

// A tree is the content of each file by its path. A folder's path ends in a slash.
type tree map[string][]byte

// An image is a disk at rest, in a form that can pass to another process.
type image struct {
	Durable tree
	// Visible is nil unless the kernel outlived the server, and still holds what is not synced.
	Visible tree
	Renamed map[string]string
}

// afterPowerLoss keeps what is synced, and so many percent of the other blocks and names. The caller holds d.mu.
func (d *disk) afterPowerLoss(percent int) image {
	files := readTree(d.Mem.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: percent, RNG: d.random}))
	// The clone can keep both names of a renamed file, which no real file system does.
	for to, from := range d.renamed {
		if _, found := files[to]; found {
			delete(files, from)
		}
	}
	return image{Durable: files}
}

// afterKill keeps everything, but what is not synced can still be lost later. The caller holds d.mu.
func (d *disk) afterKill() image {
	return image{Durable: d.afterPowerLoss(0).Durable, Visible: readTree(d.Mem), Renamed: maps.Clone(d.renamed)}
}

func readTree(files *vfs.MemFS) tree {
	found := tree{}
	var walk func(dir string)
	walk = func(dir string) {
		for _, name := range value(files.List(dir)) {
			if name = dir + name; value(files.Stat(name)).IsDir() {
				found[name+"/"] = nil
				walk(name + "/")
			} else {
				found[name] = slices.Clone(value(files.UnsafeGetFileDataBuffer(name)))
			}
		}
	}
	walk("/")
	return found
}

// mount returns a disk that holds the image.
func (i image) mount(random *rand.Rand) *disk {
	d := newDisk(random)
	for _, name := range slices.Sorted(maps.Keys(i.Durable)) {
		d.put(name, i.Durable[name])
	}
	must(storage.SyncDir(d.FS, "/"))
	for name := range i.Durable {
		if strings.HasSuffix(name, "/") {
			must(storage.SyncDir(d.FS, name))
		}
	}
	if i.Visible != nil {
		d.addUnsynced(i)
	}
	return d
}

// put adds a folder, or a file with synced content. It does not sync the name.
func (d *disk) put(name string, content []byte) {
	if strings.HasSuffix(name, "/") {
		must(d.Mem.MkdirAll(path.Clean(name), 0o700))
	} else {
		must(storagetest.WriteFile(d.Mem, name, content))
	}
}

func (d *disk) addUnsynced(i image) {
	maps.Copy(d.renamed, i.Renamed)
	for name := range i.Durable {
		if _, found := i.Visible[name]; !found {
			must(d.Mem.RemoveAll(path.Clean(name)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(i.Visible)) {
		content := i.Visible[name]
		switch durable, found := i.Durable[name]; {
		case !found || len(content) < len(durable):
			d.put(name, content)
		case !bytes.Equal(content, durable):
			file := value(d.Mem.OpenReadWrite(name, vfs.WriteCategoryUnspecified))
			value(file.Write(slices.Clone(content)))
			must(file.Close())
		}
	}
}

// must and value are for steps of the simulation itself, which cannot fail.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func value[T any](v T, err error) T {
	must(err)
	return v
}

package storage

// DiskFree returns the bytes that the store may still write to its disk, reserve included, if it can tell.
func (s *Store) DiskFree() (bytes int64, known bool) {
	usage, err := s.fs.GetDiskUsage(s.dir)
	return int64(usage.AvailBytes), err == nil
}

// FolderSize adds up the files in the data folder. It passes over those that go while it counts.
func (s *Store) FolderSize() int64 { return s.sizeWithin(s.dir, folderDepth) }

// folderDepth reaches all of the store's own files, and ends any circle of links.
const folderDepth = 3

func (s *Store) sizeWithin(dir string, depth int) (size int64) {
	names, _ := s.fs.List(dir)
	for _, name := range names {
		path := s.fs.PathJoin(dir, name)
		switch info, err := s.fs.Stat(path); {
		case err != nil:
		case !info.IsDir():
			size += info.Size()
		case depth > 1:
			size += s.sizeWithin(path, depth-1)
		}
	}
	return size
}

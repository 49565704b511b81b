package server

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/weirdb/weir/deploy"
)

// assumedMemory stands in for the machine's on systems that have no /proc.
const assumedMemory = 4 << 30

// minMargin keeps a tiny budget from making the collector run all the time.
const minMargin = 128 << 20

// memoryBudget returns the size that was asked for, or the deployment's, or a
// quarter of the memory that the process may use.
func memoryBudget(asked string, deployed int64) (int64, error) {
	if asked != "" {
		size, err := deploy.ParseSize(asked)
		if err != nil {
			return 0, fmt.Errorf("memory: %w", err)
		}
		return size, nil
	}
	if deployed > 0 {
		return deployed, nil
	}
	return usableMemory(os.DirFS("/")) / 4, nil
}

// limitHeap makes the collector keep the process near the budget. The margin is
// for garbage and for what the budget does not count, such as connections. GOMEMLIMIT overrides it.
func limitHeap(budget int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(budget + max(budget/2, minMargin))
	}
}

// usableMemory returns the machine's memory, or the least limit of the control
// groups that the process is in. A file that is missing sets no limit.
func usableMemory(root fs.FS) int64 {
	read := func(name string) string {
		content, _ := fs.ReadFile(root, name)
		return string(content)
	}
	usable := int64(assumedMemory)
	if _, err := fmt.Sscanf(read("proc/meminfo"), "MemTotal: %d kB", &usable); err == nil {
		usable <<= 10
	}
	for line := range strings.Lines(read("proc/self/cgroup")) {
		_, membership, _ := strings.Cut(strings.TrimSpace(line), ":")
		controller, group, _ := strings.Cut(membership, ":")
		file, limits := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controller]
		for group = path.Join("/", group); limits; group, limits = path.Dir(group), group != "/" {
			limit, err := strconv.ParseInt(strings.TrimSpace(read(path.Join("sys/fs/cgroup", controller, group, file))), 10, 64)
			if err == nil {
				usable = min(usable, limit)
			}
		}
	}
	return usable
}

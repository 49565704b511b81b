package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// watch calls measure at intervals. The function that it returns ends that, and gives the highest value.
func watch(interval time.Duration, measure func() int64) func() int64 {
	stop, result := make(chan struct{}), make(chan int64)
	go func() {
		var peak int64
		for tick := time.Tick(interval); ; {
			select {
			case <-tick:
				peak = max(peak, measure())
			case <-stop:
				result <- max(peak, measure())
				return
			}
		}
	}()
	return func() int64 {
		close(stop)
		return <-result
	}
}

// memoryOf returns the peak resident memory of a process, or what it and its
// children hold now if that is more. Pages that they share count once. Without Linux's /proc it is 0.
func memoryOf(pid int) int64 {
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pid))
	var peak, private, shared int64
	for _, process := range append(strings.Fields(string(children)), fmt.Sprint(pid)) {
		status, _ := os.ReadFile("/proc/" + process + "/status") // It may have ended.
		size := func(name string) (kib int64) {
			_, value, _ := strings.Cut(string(status), name+":")
			_, _ = fmt.Sscan(value, &kib)
			return kib << 10
		}
		peak = max(peak, size("VmHWM"))
		private += size("RssAnon")
		shared = max(shared, size("RssFile")+size("RssShmem"))
	}
	return max(peak, private+shared)
}

// sizeOf returns the size of the files under dir, which may change meanwhile.
func sizeOf(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}

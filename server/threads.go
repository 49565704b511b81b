package server

import (
	"runtime"
	"sync"
)

// addSyncSlot lets Go run one goroutine more than there are cores. A goroutine
// in fsync keeps its slot for most of the call, and under small commits there
// nearly always is one, which would leave a core idle.
var addSyncSlot = sync.OnceFunc(func() { runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1) })

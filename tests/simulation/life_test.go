package simulation

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weirdb/weir/server/engine"
)

// A life is one run of the server, from recovery to its crash.
//
// A crash takes an image of the disk and marks the life as over. The server runs
// on until it can be closed, but nothing that it says or writes counts any more.
type life struct {
	*world
	file   string
	random *rand.Rand
	disk   *disk
	clock  atomic.Int64
	server *server

	// disk.mu guards these and the world, so that a crash falls before or after each change.
	plan                   plan
	over, started, faulted bool
}

func newLife(w *world, file string) *life {
	w.Lives++
	l := &life{world: w, file: file, random: rand.New(rand.NewPCG(w.Seed, uint64(w.Lives)))}
	l.disk = w.Disk.mount(l.fork())
	l.disk.judge, l.disk.crashed, l.disk.ignoresSync = l.judge, l.crash, w.ignoresSync
	w.moveClock(l.random)
	l.clock.Store(w.Now)
	return l
}

func (l *life) fork() *rand.Rand { return rand.New(rand.NewPCG(l.random.Uint64(), 0)) }

// live recovers, checks, and works under faults until a crash.
func (l *life) live() {
	l.plan = newPlan(l.random)
	if !l.start() {
		l.ifAlive(l.crash)
		return
	}
	clients := l.connect()
	go l.follow(pick(l.random, l.Tenants...), l.server.connect())
	for range 2 + l.random.IntN(4) {
		each(clients, (*client).work)
		l.pause()
	}
	if l.random.IntN(4) > 0 {
		l.ifAlive(l.crash)
	}
	l.stop(clients)
	l.ifAlive(func() { l.Disk, l.over = l.disk.afterPowerLoss(0), true; l.Counts["clean stops"]++ })
}

// settle is the last life. With no faults, every row must reach its files, and nothing be left over.
func (l *life) settle() {
	l.Latest += 24 * 3600
	l.Now = l.Latest
	l.clock.Store(l.Now)
	l.start()
	clients := l.connect()
	time.Sleep(5 * time.Second)
	each(clients, (*client).check)
	l.stop(clients)
	l.consume()
	l.require(l.Consumer.checkComplete(l.Tenants))
	for name := range readTree(l.disk.Mem) {
		if !strings.HasSuffix(name, "/") && (isExport(name) || strings.HasSuffix(name, ".seg")) {
			l.require(fmt.Errorf("%s is left over", name))
		}
	}
}

func (l *life) start() bool {
	l.log("start at %d", l.Now)
	var err error
	l.server, err = startServer(engine.Options{
		FS: l.disk, Logger: logTo(l.serverSays), Memory: pick[int64](l.random, 256<<10, 1<<20, 64<<20),
		Deployment: deployment(l.Seed, l.random), Clock: func() time.Time { return time.Unix(l.clock.Load(), 0) },
	})
	l.ifAlive(func() {
		l.require(l.unexplained(err))
		l.started = err == nil
	})
	return err == nil
}

// connect gives each tenant a client, which checks what has survived.
func (l *life) connect() []*client {
	var clients []*client
	for _, t := range l.Tenants {
		clients = append(clients, &client{tenant: t, life: l, random: l.fork(), conn: l.server.connect()})
	}
	each(clients, (*client).check)
	return clients
}

func each(clients []*client, do func(*client)) {
	var running sync.WaitGroup
	for _, c := range clients {
		running.Go(func() { do(c) })
	}
	running.Wait()
}

// pause lets the background work run while the clients are idle, and changes their surroundings.
func (l *life) pause() {
	wait := pick(l.random, 0, 0, 60*time.Millisecond, 600*time.Millisecond, 600*time.Millisecond, 11*time.Second, 61*time.Second)
	if !l.ifAlive(func() {}) {
		return
	}
	time.Sleep(wait)
	if l.random.IntN(2) == 0 {
		l.consume()
	}
	l.ifAlive(func() {
		l.moveClock(l.random)
		l.clock.Store(l.Now)
		if l.disk.room.Store(roomy); l.random.IntN(10) == 0 {
			l.disk.room.Store(low)
		}
	})
}

func (l *life) consume() {
	l.ifAlive(func() { l.require(l.Consumer.take(l.disk.Mem, l.Tenants, l.Counts)) })
}

func (l *life) stop(clients []*client) {
	for _, c := range clients {
		_ = c.conn.Conn().Close()
	}
	err := l.server.stop()
	l.ifAlive(func() { l.require(l.unexplained(err)) })
}

// ifAlive runs do between two steps of the disk, unless the life is over.
func (l *life) ifAlive(do func()) bool {
	l.disk.mu.Lock()
	defer l.disk.mu.Unlock()
	if l.over {
		return false
	}
	do()
	return true
}

func (l *life) judge(kind step, path string) verdict {
	if l.over {
		return proceed
	}
	if kind == writeStep && strings.Contains(path, "/scratch/") {
		l.Counts["writes to scratch files"]++
	} else if kind == syncStep && strings.HasSuffix(path, ".seg") {
		l.Counts["segment files"]++
	}
	verdict := l.plan.judge(path, l.started)
	if verdict == fail {
		l.faulted = true
		l.Counts["failed "+[...]string{"writes", "fsyncs", "creations, renames and removals"}[kind]]++
	}
	if verdict != proceed {
		l.log("%s at a %s of %s", [...]string{fail: "failure", crash: "crash"}[verdict], [...]string{"write", "sync", "naming"}[kind], path)
	}
	return verdict
}

// crash ends the life with a power loss, or with the death of the process alone.
func (l *life) crash() {
	l.over = true
	l.Counts[crashCount]++
	if !l.started {
		l.Counts["crashes during recovery"]++
	}
	if percent := pick(l.disk.random, -1, 0, 0, 30, 70, 100); percent < 0 {
		l.log("killed")
		l.Disk = l.disk.afterKill()
	} else {
		l.log("power loss that keeps %d%%", percent)
		l.Disk = l.disk.afterPowerLoss(percent)
		l.Counts["crashes by power loss"]++
	}
}

// serverSays takes the server's log. A server that says it is stopping ends this process next.
func (l *life) serverSays(line string) {
	l.log("%s", line)
	if !strings.Contains(line, `level=ERROR msg="stopping`) {
		return
	}
	l.disk.mu.Lock() // For good, so that nothing follows the saved world.
	if !l.faulted {
		l.require(errors.New(line))
	}
	if !l.over {
		l.crash()
		l.Counts["crashes by the server's own stop"]++
	}
	l.save(l.file)
}

// unexplained returns an error unless a fault accounts for it.
func (l *life) unexplained(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == "53100" && l.disk.room.Load() != roomy {
		l.Counts["refusals for a full disk"]++
		return nil
	}
	if err != nil && l.faulted && strings.Contains(err.Error(), errInjected.Error()) {
		return nil
	}
	return err
}

// require fails the seed on an error.
func (l *life) require(err error) {
	if err != nil {
		fmt.Printf("life %d: %v\n", l.Lives, err)
		os.Exit(3)
	}
}

func (l *life) log(format string, args ...any) {
	if *trace {
		fmt.Printf("[%d] %.600s\n", l.Lives, fmt.Sprintf(format, args...))
	}
}

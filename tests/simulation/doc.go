// Package simulation crashes the whole database on a disk in memory, and checks
// it against a plain model. It also fills that disk.
//
// A seed picks the workload, the settings, the faults and the crash points. It
// runs in a child process, under testing/synctest, so that timers cost no time.
// Each life of the server starts from the disk that the last one left. Where
// the server stops its process, the child saves that disk and the model, and the
// parent starts another. Start reading at life_test.go.
//
// A failure prints the command that runs its seed again. The seed does not fix
// the order of goroutines, so that may take a few tries. A long run:
//
//	go test ./tests/simulation -run Crashes -timeout 0 -seed 1000 -crashes 10000
package simulation

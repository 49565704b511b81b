package harness

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
)

// These ports lie below those that the kernel gives out, and those of .ci/postgres.
const firstQuietPort, quietPorts = 10_000, 10_000

// Each test process starts at a place of its own, and uses no port twice.
var (
	quietStart = rand.IntN(quietPorts)
	quietTaken atomic.Int32
)

// quietAddress returns a free loopback address that no listener on port 0 takes while it is not in use.
func quietAddress() (address string, err error) {
	for range 100 {
		address = fmt.Sprint("127.0.0.1:", firstQuietPort+(quietStart+int(quietTaken.Add(1)))%quietPorts)
		var listener net.Listener
		if listener, err = net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", err
}

package sql

const (
	// MaxOpenWindows bounds the predicate windows that are open for one group, since
	// each of its rows goes into all of them. Past it the commit fails with 54000.
	MaxOpenWindows = 1000

	// MaxStreamWays bounds the ways by which rows reach one derived stream, which a
	// union of a stream with itself can double at each link of a chain. Past it: 54001.
	MaxStreamWays = 1000
)

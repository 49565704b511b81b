// Package limits has a case for each limit of sql/limits.go that a client can reach in a moment.
//
// Its test sees each hold on both sides, through the real binary. The benchmark's
// "limits" case measures the time and the memory that the refusals take.
package limits

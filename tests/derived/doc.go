// Package derived tests derived streams, predicate windows, CHANGES OF and alerts, through the real binary.
package derived

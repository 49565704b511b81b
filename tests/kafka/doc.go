// Package kafka tests importers and the kafka target, through the real binary and a real broker.
package kafka

// Package streams tests how the real binary takes awkward rows into streams.
package streams

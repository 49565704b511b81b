// Package sketches checks the approximate aggregates against exact answers on
// three million real flights. Its tests need the peers tag.
package sketches

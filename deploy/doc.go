// Package deploy reads the deployment file, which gives a server its
// addresses, its data folder and its export targets. Start at [Load].
//
// The files named volt*.go translate Volt's deployment file, in XML or YAML, into the same types.
package deploy

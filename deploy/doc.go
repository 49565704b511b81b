// Package deploy reads the deployment file, which gives a server its
// addresses, its data folder and its export targets. Start at [Load].
package deploy

// Package target is the contract between the delivery loop and each kind of
// export target. Start at [Target].
package target

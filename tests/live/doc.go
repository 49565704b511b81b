// Package live tests subscriptions through the real binary.
package live

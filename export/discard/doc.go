// Package discard is the target that counts rows as delivered, and keeps none.
package discard

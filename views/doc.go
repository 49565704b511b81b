// Package views maintains materialized views.
//
// A View (view.go) is a compiled definition. A transaction folds its rows into
// a private Delta (delta.go), which its commit journals and then merges into
// the view's Store (store.go). Readers scan a Version of the store (scan.go),
// and a Checkpoint writes changed groups to disk (checkpoint.go, stored.go).
package views

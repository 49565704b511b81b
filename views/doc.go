// Package views maintains materialized views.
//
// A View (view.go) is a compiled definition. Its flow (flow.go, join.go) turns a
// change of its sources into rows that enter and leave, which a transaction
// folds into a private Delta (delta.go). The commit journals that, and then
// merges it into the view's Store (store.go). Readers scan a Version of the store
// (scan.go), and a Checkpoint writes changed groups to disk (checkpoint.go, stored.go).
//
// What depends on the order of commits, which is views on views and expiry, is a Cascade
// (cascade.go, expire.go, migrate.go).
//
// A Derived (derived.go) is a derived stream. One that follows a relation nets a
// commit's changes (changes.go, diff.go), and an alert raises and clears rows by them (alert.go).
//
// A view that compares times with now() folds each row with the time for which it counts
// (window.go). Its Agenda (agenda.go) says when a group is due, and makes the delta that moves it on.
//
// A subscription has a private view (private.go, tap.go, barrier.go), which package live runs.
package views

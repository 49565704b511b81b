// Package live keeps subscriptions up to date.
//
// The committer notes what a commit changes in the relations that somebody
// watches (record.go). The Hub (hub.go) hands that to each Feed (feed.go), which
// runs one query's private view on a goroutine of its own. A feed turns the changed
// groups into changes of a result (result.go, window.go), and queues those for each
// Subscription (subscription.go, backlog.go), whose connection takes them when it can.
//
// Nobody waits for the stage after it. A stage that falls behind merges what waits for it.
package live

package sql

// These bound subscriptions.
const (
	// MaxSubscriptions bounds those that are open on a server. Past it: 54000.
	MaxSubscriptions = 10_000

	// MaxQueriesOnStream bounds the different queries that are subscribed to on one
	// stream, since its writers compute each. Past it: 54000.
	MaxQueriesOnStream = 100

	// MaxSubscriptionBytes bounds the groups and rows of one subscription, and
	// MaxAllSubscriptionsBytes those of all. Past them it ends with 53200.
	MaxSubscriptionBytes     = 512 << 20
	MaxAllSubscriptionsBytes = 2<<30 - 1

	// MaxSubscriptionBacklogBytes bounds the changed rows that wait for a subscription. Past
	// it, one to a stream's raw rows ends with 54000, and one to a table reads that anew.
	MaxSubscriptionBacklogBytes = 64 << 20
)

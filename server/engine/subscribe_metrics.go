package engine

import "github.com/prometheus/client_golang/prometheus"

var (
	subscriptionsMetric     = prometheus.NewDesc("weir_subscriptions", "Open subscriptions.", nil, nil)
	subscribedQueriesMetric = prometheus.NewDesc("weir_subscription_queries", "Queries that run for them. Subscriptions that are alike share one.", nil, nil)
	subscriptionBytesMetric = prometheus.NewDesc("weir_subscription_bytes", "Memory that their results take, with the changes that wait for readers.", nil, nil)
)

type subscriptionCollector struct{ db *Database }

func (c subscriptionCollector) Describe(out chan<- *prometheus.Desc) {
	prometheus.DescribeByCollect(c, out)
}

func (c subscriptionCollector) Collect(out chan<- prometheus.Metric) {
	subscriptions, queries, bytes := c.db.live.Stats()
	out <- prometheus.MustNewConstMetric(subscriptionsMetric, prometheus.GaugeValue, float64(subscriptions))
	out <- prometheus.MustNewConstMetric(subscribedQueriesMetric, prometheus.GaugeValue, float64(queries))
	out <- prometheus.MustNewConstMetric(subscriptionBytesMetric, prometheus.GaugeValue, float64(bytes))
}

// Package monitoring tests what an operator watches: metrics, logs, the health
// check, and the alert rules and the dashboard in deploy/monitoring.
package monitoring

// Package calendar truncates, buckets and takes apart dates, times and intervals
// as PostgreSQL does. Its timestamps are local unless a clock comes with them.
package calendar

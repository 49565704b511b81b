// Package kafka is the export target that sends each row as a message, in
// Kafka's transactions. Start at the comment on producer, in target.go.
package kafka

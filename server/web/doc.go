// Package web serves the HTTP address: metrics and the health check.
package web

// Package web serves the HTTP address: metrics, the health check, and the console, which has a package of its own.
package web

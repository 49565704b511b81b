// Package console tests the web console through the real binary: its requests
// with an HTTP client, and its page with headless Chromium.
//
// With WEIR_TEST_SCREENSHOTS set to a folder, TestEveryScreen leaves its pictures there.
package console

// Package packages tests the ways to install weir, and the samples in deploy that go with them.
package packages

// Package auth decides who gets in, and how privileges pass from role to role.
// It does no I/O; docs/security.md gives its rules as users meet them.
//
// login.go says what a connection must prove, and scram.go checks the proof.
// needs.go checks the privileges that a plan uses. grant.go changes an ACL.
// redact.go keeps passwords out of what is shown. The roles and ACLs
// themselves are in package catalog.
package auth

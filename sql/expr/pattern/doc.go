// Package pattern matches text as PostgreSQL's LIKE, SIMILAR TO and regular
// expressions do under the C collation, where only ASCII letters have case.
//
// Regular expressions are translated to Go's (translate.go), so they match in
// linear time. What Go's cannot express is refused by name.
package pattern

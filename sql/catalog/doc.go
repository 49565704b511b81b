// Package catalog holds the definitions of schemas, relations and roles.
//
// A Catalog (catalog.go) is immutable: an edit returns a new one, so a
// transaction changes definitions privately and a plan stays valid for as long
// as the catalog's pointer is the same. Start with relation.go.
//
// Views, defaults and checks are kept as SQL text, together with what their
// names meant when they were written. scope.go resolves names, both for new
// statements and for that stored text. encode.go is the stored form.
// acl.go and role.go answer who may do what.
package catalog

// Package spill shares one memory budget among statements and transactions, and
// gives them files for what does not fit.
//
// A Budget is the server's. Each statement and each transaction has a Workspace
// on it, and whatever grows there, such as a sort or a delta, has an Account.
package spill

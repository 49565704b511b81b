// Package procedure finds what a CALL names: a stored procedure, or one of the
// default ones that every table and stream has, such as bid.insert.
package procedure

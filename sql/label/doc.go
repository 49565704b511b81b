// Package label tells whether a reader's roles satisfy a visibility label, such
// as ops&(eu|us). It is what the function visible computes.
//
//	label = [ terms ]
//	terms = term { "&" term } | term { "|" term }
//	term  = name | '"' quoted '"' | "(" terms ")"
//
// A name is made of ASCII letters and digits, the marks _ - . : / and characters
// beyond ASCII. Between quotes anything may stand, with \" and \\ for a quote and
// a backslash. A label that does not fit is satisfied by nobody.
package label

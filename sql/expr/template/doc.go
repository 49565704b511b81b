// Package template writes and reads times and numbers by the patterns of to_char,
// to_timestamp, to_date and to_number. Names and symbols are those of the C locale.
package template

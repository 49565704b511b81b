// Package volt tests, through the real binary, what people bring from Volt: scripts
// for sqlcmd, procedures, and tables that export. The forms of its SQL are tested
// one by one in tests/scripts/testdata/volt.
package volt

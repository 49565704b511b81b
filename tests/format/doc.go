// Package format checks that the data folders of released formats still open, whole.
//
// testdata/vN.zip is a folder that a build of format N left after running
// vN-schema.sql and vN-rows.sql, a clean stop, vN-rows.sql again, and a kill.
// So it has aggregate rows, journal entries, tables, and an outbox that no
// target has taken. It is made once, with -create N, and never again. From format 2 on,
// vN.weirbackup is a backup of that folder.
package format

// Package parquet writes and reads Parquet files.
//
// Writing comes in two parts, so that the work is spread over all cores. An
// encoder (encoder.go) turns a batch into a page for each column, and a file's
// assembler (assembler.go) gathers pages into row groups and adds the footer.
// schema.go says how each type is stored. A [Reader] (reader.go) reads these
// files, and those of other writers whose columns are values or lists of values.
package parquet

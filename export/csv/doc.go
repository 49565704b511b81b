// Package csv is the format of the csv target: what PostgreSQL's
// COPY (FORMAT csv, HEADER) writes in UTC, so a file loads back unchanged.
package csv

// Package csv is the formats of the csv and tsv targets: what PostgreSQL's COPY
// writes in UTC with HEADER, as FORMAT csv and as FORMAT text. So a file loads
// back unchanged.
package csv

// Package docs checks, and rewrites, the pages that are generated from the code.
package docs

package deploy

// Volt holds what a target of Volt's deployment file has beyond weir's own settings.
type Volt struct {
	// SkipInternals leaves out the six metadata columns.
	SkipInternals bool
	// Zone names the time zone of the timestamps in rows.
	Zone   string
	Base64 bool

	// These are the file connector's.
	Nonce                            string
	Batched, WithSchema, UniqueNames bool
	// Delimiters is empty, or the separator, the quote, the escape and the line end.
	Delimiters []rune
	DateFormat DateFormat

	// These are the http connector's.
	SigningKey                     Secret
	SignatureName, SignatureMethod string

	// These are the jdbc connector's.
	IgnoreGenerations, Lowercase bool
}

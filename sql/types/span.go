package types

// A Span is an interval value. Its three parts are kept apart because the
// lengths of a month and a day depend on the date that they are added to.
type Span struct {
	Micros int64
	Days   int32
	Months int32
}

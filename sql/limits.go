package sql

// Whatever a client can grow has its bound here.
const (
	// MaxMessageBytes bounds one protocol message, and so one query text.
	// Past it the connection ends with 08P01.
	MaxMessageBytes = 256 << 20

	// MaxValueBytes bounds one value and one COPY row. Past it: 54000.
	MaxValueBytes = 256 << 20

	// MaxNesting bounds the depth of expressions, queries and JSON, because a
	// Go stack overflow cannot be recovered. Past it: 54001.
	MaxNesting = 1000

	// MaxColumns bounds the columns of a relation, as in PostgreSQL. Past it: 54011.
	MaxColumns = 1600

	// MaxResultColumns bounds a select list, as in PostgreSQL. Past it: 54011.
	MaxResultColumns = 1664

	// MaxIndexColumns bounds the columns of an index, as in PostgreSQL. Past it: 54011.
	MaxIndexColumns = 32

	// MaxParameters is the most that a Bind message can carry. Past it: 42P02.
	MaxParameters = 65535

	// MaxNameBytes is where a longer identifier is cut, as in PostgreSQL.
	MaxNameBytes = 63
)

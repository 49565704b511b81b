package streams

import (
	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/exec"
	"github.com/weirdb/weir/sql/expr"
	"github.com/weirdb/weir/sql/plan"
	"github.com/weirdb/weir/sql/types"
	"github.com/weirdb/weir/sql/types/copyformat"
	"github.com/weirdb/weir/views"
)

// A Copy is one COPY FROM. The client's bytes are cut into chunks of whole
// rows, and a stream's chunks are decoded on all cores once there are several.
type Copy struct {
	source   copySource
	splitter *copyformat.Splitter
	reader   *chunkReader
	insert   inserter
	rows     int64

	// stream is nil if the chunks must be taken one after another.
	stream *Writer
	pool   *workerPool
}

// A copySource says how to turn chunks into the rows of a relation.
type copySource struct {
	target  *plan.Target
	options copyformat.Options
	env     *expr.Env
	// state is what the views of a stream join its rows to.
	state *views.State
}

// An inserter takes a batch. With an error it returns the row at fault, or -1.
type inserter func(rows *types.Batch) (int, error)

// CopyToStream starts a COPY into a stream.
func CopyToStream(writer *Writer, state *views.State, target *plan.Target, options copyformat.Options, env *expr.Env) *Copy {
	c := newCopy(copySource{target, options, env, state})
	c.insert = func(rows *types.Batch) (int, error) {
		if err := writer.Insert(rows, state); err != nil {
			return writer.stream.blame(rows, state, err)
		}
		return -1, nil
	}
	// A default such as nextval shows the order of the rows.
	if !target.Volatile && !options.HasDefault {
		c.stream = writer
	}
	return c
}

// CopyToTable starts a COPY into a table.
func CopyToTable(writer exec.Writer, target *plan.Target, options copyformat.Options, env *expr.Env) *Copy {
	c := newCopy(copySource{target, options, env, nil})
	c.insert = func(rows *types.Batch) (int, error) { return c.reader.builder.Insert(writer, rows) }
	return c
}

func newCopy(source copySource) *Copy {
	return &Copy{source: source, splitter: copyformat.NewSplitter(source.options, source.target.Relation.Name), reader: source.newReader()}
}

// Write takes the next bytes from the client. It may report the error of earlier ones.
func (c *Copy) Write(data []byte) error {
	for len(data) > 0 {
		data = c.splitter.Write(data)
		if err := c.takeChunks(false); err != nil {
			return err
		}
	}
	return nil
}

// Finish returns the number of rows, once all are in the transaction.
func (c *Copy) Finish() (int64, error) {
	err := c.takeChunks(true)
	if c.pool != nil && err == nil {
		var rows int64
		rows, err = c.pool.finish()
		c.rows += rows
	}
	return c.rows, err
}

// Abort frees what the COPY holds. It is safe after Finish.
func (c *Copy) Abort() {
	if c.pool != nil {
		c.pool.stop()
	}
}

func (c *Copy) takeChunks(final bool) error {
	for {
		chunk, err := c.splitter.Next(final)
		if err != nil && c.pool != nil {
			// A fault in an earlier row comes first.
			if _, earlier := c.pool.finish(); earlier != nil {
				return earlier
			}
		}
		if chunk == nil || err != nil {
			return err
		}
		if c.pool == nil && c.stream != nil && !final {
			c.pool = startWorkers(c.source, c.stream)
		}
		if c.pool != nil {
			err = c.pool.submit(chunk)
		} else {
			var rows int64
			rows, err = c.reader.read(chunk, c.insert)
			c.rows += rows
		}
		if err != nil {
			return err
		}
	}
}

// A chunkReader decodes chunks and completes their rows, on one goroutine.
type chunkReader struct {
	env     *expr.Env
	decoder *copyformat.Decoder
	builder *exec.RowBuilder
}

func (s copySource) newReader() *chunkReader {
	decoder := copyformat.NewDecoder(s.options, s.target.Relation.Name, s.target.Inputs, &s.env.Format)
	decoder.Widen(len(s.target.Relation.Columns))
	return &chunkReader{env: s.env, decoder: decoder, builder: exec.NewRowBuilder(s.target, s.env)}
}

// read hands a chunk's rows to insert, counts them, and releases the chunk.
func (r *chunkReader) read(chunk *copyformat.Chunk, insert inserter) (count int64, err error) {
	defer chunk.Release()
	if err := r.env.Canceled(); err != nil {
		return 0, err
	}
	r.decoder.Start(chunk)
	for {
		decoded, err := r.decoder.Next()
		if decoded == nil || err != nil {
			return count, err
		}
		rows, faulty, err := r.builder.Build(decoded, r.decoder.Defaults())
		if err == nil {
			faulty, err = insert(rows)
		}
		if err != nil && faulty >= 0 {
			err = r.locate(err, faulty)
		}
		if err != nil {
			return count, err
		}
		count += int64(rows.Len)
	}
}

// locate adds a row's line to the context that its error has.
func (r *chunkReader) locate(err error, row int) error {
	located := sql.AsError(r.decoder.Locate(err, row))
	if inner := sql.AsError(err).Where; inner != "" {
		located.Where = inner + "\n" + located.Where
	}
	return located
}

package streams

import (
	"cmp"
	"slices"

	"github.com/weirdb/weir/sql"
	"github.com/weirdb/weir/sql/catalog"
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
	skips    copyformat.SkipCounter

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
	// unread are the places among the supplied columns of those whose values nothing needs.
	unread []int
}

// An inserter takes a batch. With an error it returns the row at fault, or -1.
type inserter func(rows *types.Batch) (int, error)

// CopyToStream starts a COPY into a stream.
func CopyToStream(writer *Writer, state *views.State, target *plan.Target, options copyformat.Options, env *expr.Env) *Copy {
	c := newCopy(copySource{target, options, env, state, unreadInputs(target, writer.stream)})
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

func unreadInputs(target *plan.Target, stream *Stream) (unread []int) {
	// The error of a constraint quotes the whole row.
	if len(target.Checks) > 0 || slices.ContainsFunc(target.Relation.Columns, func(c catalog.Column) bool { return c.NotNull }) {
		return nil
	}
	for position, input := range target.Sources {
		if input >= 0 && !stream.reads(position) {
			unread = append(unread, input)
		}
	}
	return unread
}

// CopyToTable starts a COPY into a table.
func CopyToTable(writer exec.Writer, target *plan.Target, options copyformat.Options, env *expr.Env) *Copy {
	c := newCopy(copySource{target: target, options: options, env: env})
	c.insert = func(rows *types.Batch) (int, error) { return c.reader.builder.Insert(writer, rows) }
	return c
}

func newCopy(source copySource) *Copy {
	name := source.target.Relation.Name
	return &Copy{
		source: source, splitter: copyformat.NewSplitter(source.options, name), reader: source.newReader(),
		skips: copyformat.SkipCounter{Options: source.options, Relation: name},
	}
}

// OnNotice says where the notices about skipped rows go. Call it before Write.
func (c *Copy) OnNotice(notice func(*sql.Error)) { c.skips.Notice = notice }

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

// Pending returns the number of bytes that wait for the end of their row.
func (c *Copy) Pending() int { return c.splitter.Pending() }

// Finish returns the number of rows, once all are in the transaction.
func (c *Copy) Finish() (int64, error) {
	err := c.takeChunks(true)
	if c.pool != nil && err == nil {
		var rows int64
		rows, err = c.pool.finish()
		c.rows += rows
	}
	if err == nil {
		c.skips.Finish()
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
			c.pool = startWorkers(c.source, c.stream, &c.skips)
		}
		if c.pool != nil {
			err = c.pool.submit(chunk)
		} else {
			read := c.reader.read(chunk, c.insert)
			c.rows, err = c.rows+read.rows, read.check(&c.skips)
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
	decoder.Ignore(s.unread)
	return &chunkReader{env: s.env, decoder: decoder, builder: exec.NewRowBuilder(s.target, s.env)}
}

// A chunkResult is what became of a chunk's rows. Its skipped rows come before its error.
type chunkResult struct {
	rows  int64
	skips []copyformat.Skip
	err   error
}

// check returns the chunk's first fault. Chunks must be checked in order.
func (r chunkResult) check(skips *copyformat.SkipCounter) error {
	return cmp.Or(skips.Add(r.skips), r.err)
}

// read hands a chunk's rows to insert, and releases the chunk.
func (r *chunkReader) read(chunk *copyformat.Chunk, insert inserter) chunkResult {
	defer chunk.Release()
	if err := r.env.Canceled(); err != nil {
		return chunkResult{err: err}
	}
	r.decoder.Start(chunk)
	for count := int64(0); ; {
		decoded, err := r.decoder.Next()
		if decoded == nil || err != nil {
			return chunkResult{count, r.decoder.Skips(-1), err}
		}
		rows, faulty, err := r.builder.Build(decoded, r.decoder.Defaults())
		if err == nil {
			faulty, err = insert(rows)
		}
		if err != nil && faulty >= 0 {
			err = r.locate(err, faulty)
		}
		if err != nil {
			return chunkResult{count, r.decoder.Skips(faulty), err}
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

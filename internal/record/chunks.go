package record

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"keystat/internal/slab"
	"keystat/internal/turn"
)

// overLimit is a length at which text without a record's end must hold too long a record.
const overLimit = MaxRecordBytes + len("\r\n")

// chunker deals an input out to workers in chunks of whole records. Workers
// read a plain file side by side, and take turns only to pass on the part of a
// record that a block's end cuts off.
type chunker struct {
	dialect    Dialect
	blockBytes int
	file       io.ReaderAt // or else the stream is read, in turn
	stream     io.Reader

	tickets atomic.Int64
	turns   turn.Queue
	// These belong to whoever has the turn.
	carry    []byte
	retryAt  int // the carry's length at which it is next searched for a record's end
	finished bool

	oversize sync.Mutex // held with a chunk that outgrew a buffer, since those are not in the budget
}

// chunk is padded text that starts and ends with a record.
type chunk struct {
	text     []byte
	ticket   int
	last     bool // no text follows
	oversize bool
}

// newBuffer returns room for a block, and for as much carry before it.
func newBuffer(blockBytes int) []byte { return make([]byte, 2*blockBytes, 2*blockBytes+slab.Padding) }

// next returns a chunk, which may be empty, with a ticket that the caller must use even on error.
func (c *chunker) next(buffer []byte) (chunk, error) {
	next := chunk{ticket: int(c.tickets.Add(1) - 1)}
	block := buffer[c.blockBytes:]
	var n int
	var err error
	hasQuote := c.dialect.Quotes
	if c.file != nil {
		n, err = c.file.ReadAt(block, int64(next.ticket)*int64(c.blockBytes))
		hasQuote = hasQuote && bytes.IndexByte(block[:n], '"') >= 0
	}
	c.turns.Wait(next.ticket)
	defer c.turns.Done()
	if c.finished {
		next.last = true
		return next, nil
	}
	if c.file == nil {
		n, err = fill(c.stream, block)
	}
	c.finished = err != nil
	if err != nil && !errors.Is(err, io.EOF) {
		return next, err
	}
	if len(c.carry) <= c.blockBytes {
		text := buffer[c.blockBytes-len(c.carry) : c.blockBytes+n]
		copy(text, c.carry)
		next.text = c.cut(text, hasQuote || bytes.IndexByte(c.carry, '"') >= 0)
	} else if c.carry = slab.AppendLong(c.carry, block[:n], overLimit+c.blockBytes); c.finished || len(c.carry) >= c.retryAt {
		c.oversize.Lock()
		text := slices.Grow(c.carry, slab.Padding)
		c.carry = nil
		next.text, next.oversize = c.cut(text, true), true
	}
	next.last = c.finished
	return next, nil
}

// cut returns the whole records in text, and keeps the rest as the carry.
func (c *chunker) cut(text []byte, hasQuote bool) []byte {
	whole := len(text)
	if !c.finished {
		whole = c.dialect.wholeRecords(text, hasQuote)
	}
	if len(text)-whole >= overLimit {
		whole, c.finished = len(text), true // the parser refuses this record, at its line
	}
	if whole == 0 && c.carry == nil && len(text) > 2*c.blockBytes {
		c.carry = text // it is no worker's buffer, so it need not be copied
	} else {
		c.carry = append(c.carry[:0], text[whole:]...)
	}
	// Doubling keeps the searches through one long record linear in its length.
	c.retryAt = min(2*len(c.carry), overLimit)
	return text[:whole]
}

// release must follow the last use of each chunk.
func (c *chunker) release(done chunk) {
	if done.oversize {
		c.oversize.Unlock()
	}
}

// fill is io.ReadFull, except that a short input ends in io.EOF. A cut-off
// archive ends in io.ErrUnexpectedEOF, and the two must not be confused.
func fill(in io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = in.Read(buffer[n:])
		n += more
	}
	return n, err
}

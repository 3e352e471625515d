package partial

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"keystat/internal/fault"
	"keystat/internal/slab"
	"keystat/internal/summary"
)

// Reader reads the partials of one job, from one input after another.
type Reader struct {
	// Key and Summaries are the partial last read, valid until the next.
	Key       []byte
	Summaries []summary.Summary
	// Shape is that of the first partial, which all must share.
	Shape Shape

	tokens
	name       string
	line       int64
	shapeSetAt string
}

// Start turns to the next input.
func (r *Reader) Start(name string, in io.Reader) {
	if r.buffer == nil {
		r.buffer = make([]byte, 256<<10)
	}
	r.name, r.line, r.in, r.unread = name, 0, in, nil
}

// Locate puts the position of the partial last read before an error.
func (r *Reader) Locate(err error) error { return fmt.Errorf("%s:%d: %w", r.name, r.line, err) }

// Next reads a partial. It returns false at the end of the input, or with an error.
func (r *Reader) Next() (bool, error) {
	for {
		if len(r.unread) == 0 {
			if err := r.fill(); errors.Is(err, io.EOF) {
				return false, nil
			} else if err != nil {
				return false, err
			}
		}
		r.line++
		found, err := r.readLine()
		if err != nil {
			return false, r.Locate(err)
		}
		if found {
			return true, nil
		}
	}
}

func (r *Reader) readLine() (found bool, err error) {
	var shape Shape
	if shape.Keys, err = r.readKey(); shape.Keys == 0 {
		return false, err
	}
	r.Summaries = r.Summaries[:0]
	for stop := byte('\t'); stop == '\t'; shape.Values++ {
		if shape.Values == MaxColumns {
			return false, fault.Limit.Errorf("the partial has more than the limit of %d value columns", MaxColumns)
		}
		var parts summary.Parts
		if parts, stop, err = r.readSummary(r.nextSummary()); err != nil {
			return false, err
		}
		if shape.Values > 0 && parts != shape.Parts {
			return false, fault.BadPartial.Errorf("the partial's value columns differ in their parts")
		}
		shape.Parts = parts
	}
	return true, r.checkShape(shape)
}

// nextSummary adds a summary that reuses an earlier one. All that it held is
// overwritten, or else the shape differs and the line is refused.
func (r *Reader) nextSummary() *summary.Summary {
	n := len(r.Summaries)
	if n == cap(r.Summaries) {
		r.Summaries = append(r.Summaries, summary.Summary{})
	}
	r.Summaries = r.Summaries[:n+1]
	return &r.Summaries[n]
}

// readKey returns the number of key columns, or 0 for a blank line or an error.
func (r *Reader) readKey() (columns int, err error) {
	r.Key, columns = r.Key[:0], 1
	for escaped := false; ; {
		var stop byte
		if r.Key, stop, err = r.appendKeyText(r.Key); err != nil {
			return 0, err
		}
		switch {
		case stop == '\t' && (!escaped || normalizeEscapes(r.Key)):
			return columns, nil
		case stop == '\t':
			return 0, fault.BadPartial.Errorf("the key %s has a backslash that starts no escape; is this raw input?", fault.Excerpt(r.Key))
		case stop == KeySeparator:
			columns++
		case stop == '\\':
			escaped = true
		case stop == '\n' && len(bytes.Trim(r.Key, " ")) == 0:
			return 0, nil
		case stop == '\n':
			return 0, notAPartial(r.Key)
		case stop == failureMark && len(r.Key) == 0:
			return 0, fault.BadPartial.Errorf("a mapper or combiner before this stage failed, so its output is incomplete; see its message")
		default:
			return 0, fault.BadPartial.Errorf("the key %s holds a raw control byte, so this is not a partial", fault.Excerpt(append(r.Key, stop)))
		}
		r.Key = slab.AppendLong(r.Key, []byte{stop}, MaxKeyBytes)
	}
}

func notAPartial(text []byte) error {
	return fault.BadPartial.Errorf("%s is not KEY<TAB>SUM/COUNT: this is raw input or a finished result. "+
		"Raw input goes through mapper first; the reducer used as a combiner gives a mean of means, so use combiner there",
		fault.Excerpt(text))
}

func (r *Reader) checkShape(shape Shape) error {
	switch {
	case shape == r.Shape:
		return nil
	case r.shapeSetAt != "":
		return fault.BadPartial.Errorf("partials differ in shape: this one has %v, but %s has %v; map all input with the same --key, --value and --stats",
			shape, r.shapeSetAt, r.Shape)
	}
	r.Shape, r.shapeSetAt = shape, fmt.Sprintf("%s:%d", r.name, r.line)
	return nil
}

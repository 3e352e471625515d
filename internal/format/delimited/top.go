package delimited

import (
	"bytes"
	"errors"
	"fmt"

	"keystat/internal/fault"
	"keystat/internal/format"
	"keystat/internal/infer"
	"keystat/internal/source"
)

// longestHead holds a record at the limit, and some more.
const longestHead = format.MaxRecordBytes + format.HeadBytes

// top is a file that is being read up to its header or first record.
type top struct {
	file  *source.File
	lines int64 // dropped so far
}

// findLayout drops the lines of --skip, infers the layout from what follows, and drops the titles too.
func (t *top) findLayout(options infer.Options, request format.Request) (infer.Layout, error) {
	given := int64(max(options.Skip, 0))
	if err := t.dropLines(given); err != nil {
		return infer.Layout{}, err
	}
	if options.OneLine && t.lines > 0 && t.lines < given {
		return infer.Layout{}, fault.Usage.Errorf("%s: the first split ends within the %d lines of --skip, "+
			"and the next cannot know; use larger splits", t.file.Name, given)
	}
	layout, err := t.infer(options, request)
	if err != nil {
		return layout, err
	}
	return layout, t.dropLines(int64(layout.Skip))
}

// infer looks at ever longer heads, until one holds enough records.
func (t *top) infer(options infer.Options, request format.Request) (infer.Layout, error) {
	for size := format.HeadBytes; ; size = min(8*size, longestHead) {
		head, whole, err := t.file.Peek(size)
		if err != nil {
			return infer.Layout{}, err
		}
		layout, err := infer.Infer(head, whole || size == longestHead, options, request)
		if errors.Is(err, infer.ErrShortSample) {
			continue
		}
		if about, hasLine := errors.AsType[infer.LineError](err); hasLine {
			return layout, fmt.Errorf("%s: %w", t.position(about.Line), err)
		}
		if err != nil {
			return layout, fmt.Errorf("%s: %w", t.file.Name, err)
		}
		if layout.Empty && !whole {
			return layout, fault.Limit.Errorf("%s: there is no record in the first %d MiB",
				t.file.Name, format.MaxRecordBytes>>20)
		}
		return layout, nil
	}
}

// position names a line, counted from 0 after the dropped ones.
func (t *top) position(line int) string {
	return fmt.Sprintf("%s:%d", t.file.Name, t.lines+int64(line)+1)
}

// dropLines goes on until this many lines have been dropped in all, or the file ends.
func (t *top) dropLines(goal int64) error {
	for size := format.HeadBytes; t.lines < goal; {
		head, whole, err := t.file.Peek(size)
		if err != nil || len(head) == 0 {
			return err
		}
		if !whole {
			head = head[:format.WholeLines(head)]
		}
		if len(head) == 0 && size == longestHead {
			return fault.Limit.Errorf("%s: the line is longer than the limit of %d MiB",
				t.position(0), format.MaxRecordBytes>>20)
		}
		if len(head) == 0 {
			size = min(8*size, longestHead)
		}
		for ; len(head) > 0 && t.lines < goal; t.lines++ {
			length := lineSize(head)
			t.file.Discard(length)
			head = head[length:]
		}
	}
	return nil
}

// lineSize returns the size of the first line, with its end if it has one.
func lineSize(text []byte) int {
	end := bytes.IndexAny(text, "\r\n")
	if end < 0 {
		return len(text)
	}
	return end + format.LineEndSize(text[end:])
}

package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"keystat/internal/fault"
	"keystat/internal/hadoop"
	"keystat/internal/source"
)

// input is a file whose head is being read, up to its first record.
type input struct {
	file   *source.File
	stream io.Reader
	head   []byte // read, but not yet used
	ended  bool

	lines int64  // dropped so far
	split string // what a position needs to add in a later split of a file
}

// position names a line, counted from 0 after the dropped ones.
func (in *input) position(line int64) string {
	return fmt.Sprintf("%s:%d%s", in.file.Name, in.lines+line+1, in.split)
}

// open finds a file's layout, and drops the lines above its header or first record.
func open(file *source.File, o Options, task *hadoop.Task) (*input, Layout, error) {
	in := &input{file: file, stream: file}
	if task != nil {
		if err := in.enterTask(&o, task); err != nil {
			return nil, Layout{}, err
		}
	}
	if err := in.decode(o.inTask); err != nil {
		return nil, Layout{}, err
	}
	given := int64(max(o.Skip, 0))
	if err := in.dropLines(given); err != nil {
		return nil, Layout{}, err
	}
	if o.inTask && in.lines > 0 && in.lines < given {
		return nil, Layout{}, fault.Usage.Errorf("%s: the first split ends within the %d lines of --skip, and the next cannot know; use larger splits", file.Name, given)
	}
	layout, err := in.infer(o)
	if err == nil {
		err = in.dropLines(int64(layout.Skip) - given)
	}
	return in, layout, err
}

// enterTask closes all that the options leave open, since splits that each guessed could disagree.
func (in *input) enterTask(o *Options, task *hadoop.Task) (err error) {
	o.inTask = true
	if o.Delimiter == "" {
		o.Delimiter = "\t"
	}
	if !in.file.IsStdin {
		return nil
	}
	if task.JoinsFiles() {
		if o.Skip > 0 || (o.Header == On || o.NamesNeedHeader()) && len(o.Names) == 0 {
			return fault.Usage.Errorf("this input format joins files, so a task cannot see where each starts: --skip cannot work, and a header needs --columns")
		}
		in.split = " (in a split that joins files)"
	}
	if task.Start > 0 {
		if o.NamesNeedHeader() {
			return fault.Usage.Errorf("%s: only a file's first split holds its header, so names need --columns; keystat-hadoop and mapper --describe supply them", in.file.Name)
		}
		o.Header, o.Skip = Off, 0
		in.split = fmt.Sprintf(" (lines counted from byte %d)", task.Start)
	}
	in.stream, err = task.Lines(in.stream, o.Delimiter == "\t")
	return err
}

func (in *input) decode(inTask bool) error {
	if err := in.extend(SampleBytes); err != nil {
		return err
	}
	if !hasPrefix(in.head, "\xff\xfe") && !hasPrefix(in.head, "\xfe\xff") {
		return nil
	}
	if inTask {
		return fault.BadRecord.Errorf("%s is UTF-16, which Hadoop cannot cut into lines; convert it to UTF-8", in.file.Name)
	}
	encoded := []io.Reader{bytes.NewReader(in.head)}
	if !in.ended {
		encoded = append(encoded, in.stream)
	}
	in.stream = transform.NewReader(io.MultiReader(encoded...), unicode.BOMOverride(transform.Nop))
	in.head, in.ended = nil, false
	return nil
}

// extend reads until the head has this size, or the input ends.
func (in *input) extend(size int) error {
	have := len(in.head)
	if have >= size || in.ended {
		return nil
	}
	in.head = slices.Grow(in.head, size-have)
	n, err := fill(in.stream, in.head[have:size])
	in.head, in.ended = in.head[:have+n], err != nil
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (in *input) dropLines(n int64) error {
	for length, goal := 0, in.lines+n; in.lines < goal; {
		end := bytes.IndexAny(in.head[:max(len(in.head)-1, 0)], "\r\n") // the last byte may be half a CRLF
		switch {
		case length+max(end, 0) > MaxRecordBytes:
			return fault.Limit.Errorf("%s: the line is longer than the limit of %d MiB", in.position(0), MaxRecordBytes>>20)
		case end >= 0:
			in.head, length = in.head[end+lineEndSize(in.head[end:]):], 0
			in.lines++
		case in.ended:
			in.lines += int64(min(len(in.head), 1))
			in.head = nil
			return nil
		default:
			searched := max(len(in.head)-1, 0)
			in.head, length = in.head[searched:], length+searched
			if err := in.extend(SampleBytes); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *input) infer(o Options) (Layout, error) {
	const longest = MaxRecordBytes + SampleBytes
	for size := SampleBytes; ; size = min(8*size, longest) {
		if err := in.extend(size); err != nil {
			return Layout{}, err
		}
		layout, err := Infer(in.head, in.ended || size == longest, o)
		about, hasLine := errors.AsType[lineError](err)
		switch {
		case errors.Is(err, ErrShortSample):
			continue
		case hasLine:
			return layout, fmt.Errorf("%s: %w", in.position(int64(about.line)), err)
		case err == nil && layout.Values == nil && !in.ended:
			return layout, fault.Limit.Errorf("%s: there is no record in the first %d MiB", in.file.Name, MaxRecordBytes>>20)
		}
		return layout, err
	}
}

// chunks returns the rest of the input.
func (in *input) chunks(dialect Dialect, blockBytes int) *chunker {
	c := &chunker{dialect: dialect, blockBytes: blockBytes, stream: bytes.NewReader(in.head)}
	if in.ended {
		return c
	}
	if in.stream == io.Reader(in.file) && len(in.head) <= blockBytes {
		if c.file = in.file.Rest(); c.file != nil {
			c.carry = in.head
			return c
		}
	}
	c.stream = io.MultiReader(c.stream, in.stream)
	return c
}

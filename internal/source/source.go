// Package source opens the inputs of a stage: files, archives and standard input.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"sync"
	"sync/atomic"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// List is the inputs of one run.
type List struct {
	Names     []string // none means standard input
	Stdin     io.Reader
	StdinName string // for messages, if better than "stdin" is known

	consumed atomic.Int64
}

func (l *List) names() []string {
	if len(l.Names) == 0 {
		return []string{Stdin}
	}
	return l.Names
}

// Consumed returns the bytes read so far, before decompression.
func (l *List) Consumed() int64 { return l.consumed.Load() }

// Size returns the bytes that there are to read, or 0 if that is not known.
func (l *List) Size() (total int64) {
	for _, name := range l.names() {
		info, err := os.Stat(name)
		if stdin, isFile := l.Stdin.(*os.File); name == Stdin && isFile {
			info, err = stdin.Stat()
		}
		if err != nil || !info.Mode().IsRegular() {
			return 0
		}
		total += info.Size()
	}
	return total
}

// Each opens one input after another and passes it to read, until that fails.
func (l *List) Each(read func(*File) error) error {
	for _, name := range l.names() {
		if err := l.visit(name, read); err != nil {
			return err
		}
	}
	return nil
}

func (l *List) visit(name string, read func(*File) error) error {
	f := &File{Name: cmp.Or(l.StdinName, "stdin"), IsStdin: true, raw: counted{l.Stdin, &l.consumed}}
	if name != Stdin {
		file, err := os.Open(name)
		if err != nil {
			return fmt.Errorf("cannot open %s: %w", name, Cause(err))
		}
		defer file.Close() //nolint:errcheck // Nothing was written.
		f.Name, f.IsStdin, f.raw.in = name, false, file
	}
	if file, isFile := f.raw.in.(*os.File); isFile {
		WidenPipe(file)
	}
	defer f.release()
	if err := f.decompress(name); err != nil {
		return f.failure(err)
	}
	err := read(f)
	if err != nil && f.archive != "" {
		err = cmp.Or(f.damage(), err)
	}
	return err
}

// File is one open input. Its errors name it.
type File struct {
	Name    string
	IsStdin bool

	mu      sync.Mutex // a worker may still be reading when another has failed
	raw     counted
	text    io.ReadCloser
	archive string // the name of the compression, if any
}

func (f *File) Read(p []byte) (int, error) {
	if f.archive != "" {
		f.mu.Lock()
		defer f.mu.Unlock()
	}
	n, err := f.text.Read(p)
	return n, f.failure(err)
}

// Rest gives up the unread bytes of a plain file, for reading in parallel. It
// returns nil for any other input.
func (f *File) Rest() io.ReaderAt {
	file, isFile := f.raw.in.(*os.File)
	if !isFile || f.archive != "" {
		return nil
	}
	// Files such as those in /proc claim to be empty, and may not be read by offset.
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	offset, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	if _, err := file.Seek(0, io.SeekEnd); err != nil {
		return nil
	}
	return rest{f, io.NewSectionReader(file, offset, math.MaxInt64-offset)}
}

type rest struct {
	file *File
	in   io.ReaderAt
}

func (r rest) ReadAt(p []byte, offset int64) (int, error) {
	n, err := r.in.ReadAt(p, offset)
	r.file.raw.total.Add(int64(n))
	return n, r.file.failure(err)
}

func (f *File) failure(err error) error {
	_, fromSystem := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case f.archive != "" && !fromSystem:
		return fmt.Errorf("cannot read %s: it is damaged, or is not %s data: %w", f.Name, f.archive, err)
	}
	return fmt.Errorf("cannot read %s: %w", f.Name, Cause(err))
}

// Cause drops the operation and the path, which the caller words better.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

type counted struct {
	in    io.Reader
	total *atomic.Int64
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	c.total.Add(int64(n))
	return n, err
}

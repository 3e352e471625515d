package source

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

var archives = map[string]struct {
	name string
	open func(io.Reader) (io.ReadCloser, error)
}{
	".gz":  {"gzip", func(in io.Reader) (io.ReadCloser, error) { return gzip.NewReader(in) }},
	".bz2": {"bzip2", func(in io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(in)), nil }},
	".zst": {"zstd", func(in io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}},
}

func (f *File) decompress(name string) error {
	f.text = io.NopCloser(f.raw)
	archive, found := archives[strings.ToLower(filepath.Ext(name))]
	if !found {
		return nil
	}
	f.archive = archive.name
	buffered := bufio.NewReaderSize(f.raw, 64<<10)
	// Even an archive of nothing has a header, so an empty file was cut off.
	_, err := buffered.Peek(1)
	var text io.ReadCloser
	if err == nil {
		text, err = archive.open(buffered)
	}
	if err == nil {
		f.text = text
	} else if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// damage looks further for a failed checksum. A damaged archive yields garbage
// before it yields an error, and the garbage is not the cause to report.
func (f *File) damage() error {
	const lookAhead = 256 << 20
	_, err := io.Copy(io.Discard, io.LimitReader(f, lookAhead))
	return err
}

func (f *File) release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	_ = f.text.Close() // Read has reported whatever was wrong.
}

package stage

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// spool holds results that cannot be printed yet: a few in memory, the rest in
// a temporary file that has no name, so that no kind of exit leaves it behind.
type spool struct {
	first     []byte
	file      *os.File
	fileBytes int64
}

func (s *spool) Write(text []byte) (n int, err error) {
	const memoryBytes = 1 << 20
	if s.file == nil && len(s.first)+len(text) <= memoryBytes {
		s.first = append(s.first, text...)
		return len(text), nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "keystat"); err == nil {
			err = os.Remove(s.file.Name())
		}
	}
	if err == nil {
		n, err = s.file.Write(text)
		s.fileBytes += int64(n)
	}
	if err != nil {
		return n, fmt.Errorf("cannot hold results in a temporary file (TMPDIR chooses where): %w", err)
	}
	return n, nil
}

// reader reads all that was written, from the start.
func (s *spool) reader() io.Reader {
	if s.file == nil {
		return bytes.NewReader(s.first)
	}
	return io.MultiReader(bytes.NewReader(s.first), io.NewSectionReader(s.file, 0, s.fileBytes))
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // what it held has been read back, or is not wanted
	}
}

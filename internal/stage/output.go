package stage

import (
	"errors"
	"io"
	"sync"

	"keystat/internal/partial"
)

var errAbandoned = errors.New("the stage has failed")

// PartialOutput is the output of a stage that writes partials. Each write must be whole lines.
type PartialOutput struct {
	Out io.Writer

	mu        sync.Mutex
	abandoned bool
}

func (o *PartialOutput) Write(lines []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.abandoned {
		return 0, errAbandoned
	}
	return o.Out.Write(lines)
}

// Abandon ends the output with the line that every later stage refuses, even
// if workers are still at work.
func (o *PartialOutput) Abandon(stage string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.abandoned {
		o.abandoned = true
		_, _ = o.Out.Write(partial.FailureLine(stage)) // the first error is the one to report
	}
}

// lineBuffer gathers whole lines into large writes.
type lineBuffer struct {
	out  io.Writer
	text []byte
}

func (b *lineBuffer) flushIfFull() error {
	if len(b.text) < 64<<10 {
		return nil
	}
	return b.flush()
}

func (b *lineBuffer) flush() (err error) {
	if len(b.text) > 0 {
		_, err = b.out.Write(b.text)
	}
	b.text = b.text[:0]
	return err
}

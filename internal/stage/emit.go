package stage

import (
	"io"
	"sync/atomic"

	"keystat/internal/turn"
)

// A destination takes the text of a sequence's ranges from several workers, and puts it in order.
type destination interface {
	// start readies it for a sequence, and returns how much text is worth a call of put.
	start() (pieceBytes int)
	// put takes a piece of a range's text, and does not keep it.
	put(r int, text []byte) error
	// end is called once for each range that was begun, even after an error.
	end(r int)
}

// A speller adds the text of an item to dst, with the state of one worker.
type speller[T any] func(worker int, dst []byte, item *T) ([]byte, error)

// emit sends the text of all items to a destination. No item's text is divided among pieces.
func emit[T any](items sequence[T], to destination, spell speller[T]) error {
	pieceBytes := to.start()
	buffers := make([][]byte, items.workers)
	return inParallel(items.workers, items.ranges, func(worker, r int) error {
		defer to.end(r)
		text := buffers[worker][:0]
		err := items.read(worker, r, func(item *T) (err error) {
			if text, err = spell(worker, text, item); err != nil || len(text) < pieceBytes {
				return err
			}
			err = to.put(r, text)
			text = text[:0]
			return err
		})
		buffers[worker] = text
		if err != nil || len(text) == 0 {
			return err
		}
		return to.put(r, text)
	})
}

// stream is the destination that writes at once, so each worker waits for its range's turn.
type stream struct {
	out     io.Writer
	err     error // guarded by the turn
	turns   *turn.Queue
	writing atomic.Int64 // the range that has the turn, plus one
}

func (s *stream) start() int {
	s.turns = &turn.Queue{}
	s.writing.Store(0)
	return 512 << 10
}

func (s *stream) put(r int, text []byte) error {
	s.await(r)
	if s.err == nil {
		_, s.err = s.out.Write(text)
	}
	return s.err
}

func (s *stream) end(r int) {
	s.await(r)
	s.turns.Done()
}

func (s *stream) await(r int) {
	if s.writing.Load() != int64(r+1) {
		s.turns.Wait(r)
		s.writing.Store(int64(r + 1))
	}
}

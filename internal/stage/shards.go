package stage

import (
	"io"
	"sync"

	"keystat/internal/partial"
)

// shards is the mapper's table, divided by hash so that workers seldom wait for each other.
type shards struct {
	locks  []sync.Mutex
	tables []*table

	writing      sync.Mutex // guards all below
	emitter      *emitter
	beforeOutput func(sorted bool)
	writes       int
	written      uint64
}

func newShards(out io.Writer, shape partial.Shape, workers, limit int, beforeOutput func(bool)) *shards {
	const perWorker, most = 4, 128
	n := min(perWorker*workers, most)
	s := &shards{locks: make([]sync.Mutex, n), beforeOutput: beforeOutput}
	for range n {
		s.tables = append(s.tables, newTable(shape, limit/n))
	}
	s.emitter = newEmitter(out, workers, func() renderer {
		return func(dst []byte, e *entry) []byte { return e.appendPartial(dst) }
	})
	return s
}

// makeRoom prepares a locked shard for n more keys, which may take a spill of all shards.
func (s *shards) makeRoom(shard, n int) (err error) {
	for err == nil && !s.tables[shard].makeRoom(n) {
		writes := s.writes // a write holds every lock, so any one of them guards this
		s.locks[shard].Unlock()
		s.writing.Lock()
		if s.writes == writes {
			err = s.write(false)
		}
		s.writing.Unlock()
		s.locks[shard].Lock()
	}
	return err
}

// write empties all shards to the output, in key order.
func (s *shards) write(last bool) error {
	for i := range s.locks {
		s.locks[i].Lock()
		defer s.locks[i].Unlock()
	}
	if s.writes++; s.writes == 1 {
		s.beforeOutput(last)
	}
	err := s.emitter.emitSorting(s.tables)
	for _, t := range s.tables {
		s.written += uint64(t.len())
		if !last {
			t.clear()
		}
	}
	return err
}

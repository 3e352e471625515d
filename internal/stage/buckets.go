package stage

import (
	"encoding/binary"
	"slices"
	"sync"

	"keystat/internal/keyset"
	"keystat/internal/slab"
	"keystat/internal/summary"
)

const (
	bucketCount = 64
	// linkBytes is the size of the extent with which a bucket's block names the one before it.
	linkBytes = 16
)

// buckets holds spilled groups in the scratch file, unsorted but divided by the hashes of their keys.
// A key may spill many times, and this lets it be sorted once, after its groups have been merged.
type buckets struct {
	scratch *scratch

	mu      sync.Mutex
	last    [bucketCount]extent // each bucket is a chain of blocks, so its length costs no memory
	largest int                 // the bytes in a block
}

// add stores the groups of a table. Calls may run in parallel.
func (b *buckets) add(t *table) error {
	var blocks [bucketCount][]byte // a shard's keys reach only a few of them
	var reader tableReader
	for id := range uint32(t.len()) {
		bucket := t.keys.Part(id, bucketCount)
		block := blocks[bucket]
		if block == nil {
			block = make([]byte, linkBytes)
		}
		if block = appendGroup(block, reader.load(t, id)); len(block) >= blockBytes {
			if err := b.put(bucket, block); err != nil {
				return err
			}
			block = block[:linkBytes]
		}
		if cap(block) >= hugeKeyBytes {
			block = nil
		}
		blocks[bucket] = block
	}
	for bucket, block := range &blocks {
		if len(block) > linkBytes {
			if err := b.put(bucket, block); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *buckets) put(bucket int, block []byte) error {
	at, err := b.scratch.reserve(len(block))
	if err != nil {
		return err
	}
	b.mu.Lock()
	before := b.last[bucket]
	b.last[bucket], b.largest = at, max(b.largest, len(block))
	b.mu.Unlock()
	binary.LittleEndian.PutUint64(block, uint64(before.offset))
	binary.LittleEndian.PutUint64(block[8:], uint64(before.size))
	return b.scratch.fill(at, block)
}

func linkOf(block []byte) extent {
	return extent{int64(binary.LittleEndian.Uint64(block)), int(binary.LittleEndian.Uint64(block[8:]))}
}

// sort merges the groups of each bucket in a table, and stores them as a run, or as several if they do not fit.
func (b *buckets) sort(into *runs, specs []summary.Spec, workers, memory int) error {
	memory = max(memory, leastBytes)
	// Many small tables would make many short runs.
	sorters := make([]*bucketSorter, min(workersFor(workers, b.largest), memory/(leastBytes/freeWorkers)))
	return inParallel(len(sorters), bucketCount, func(worker, bucket int) error {
		if sorters[worker] == nil {
			sorters[worker] = &bucketSorter{scratch: b.scratch, runs: into, table: newTable(specs, memory/len(sorters))}
		}
		return sorters[worker].sort(b.last[bucket])
	})
}

// bucketSorter is one worker's state in sorting buckets.
type bucketSorter struct {
	scratch *scratch
	runs    *runs
	table   *table

	block     []byte
	keys      keyset.Batch
	keySpans  []slab.Span
	summaries [][]byte
}

func (s *bucketSorter) sort(last extent) (err error) {
	for at := last; at.size > 0; at = linkOf(s.block) {
		if s.block, err = s.scratch.read(slices.Grow(s.block[:0], at.size+slab.Padding), at); err != nil {
			return err
		}
		s.splitBlock()
		for !s.table.makeRoom(s.keys.Len()) {
			if err := s.writeRun(); err != nil {
				return err
			}
		}
		if err := s.mergeBlock(); err != nil {
			return err
		}
	}
	return s.writeRun()
}

func (s *bucketSorter) splitBlock() {
	s.keySpans, s.summaries = s.keySpans[:0], s.summaries[:0]
	var p pair
	for rest := s.block[linkBytes:]; len(rest) > 0; {
		start := len(s.block) - len(rest) + pairHeadBytes
		rest = p.cut(rest)
		s.keySpans = append(s.keySpans, slab.Span{Start: uint32(start), End: uint32(start + len(p.key))})
		s.summaries = append(s.summaries, p.data)
	}
	s.keys.Clear()
	s.keys.AppendSpans(s.block, s.keySpans)
}

func (s *bucketSorter) mergeBlock() error {
	ids := s.table.idsOf(&s.keys)
	prefetchGroups(s.table.columns, ids)
	for i, id := range ids {
		if err := mergeStored(s.table.columns, id, s.summaries[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *bucketSorter) writeRun() error {
	defer s.table.clear()
	groups, err := sortedGroups([]*table{s.table}, 1)
	if err != nil {
		return err
	}
	return s.runs.add(func(into *run) error { return storeGroups(groups, into) })
}

package stage

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"keystat/internal/keyset"
	"keystat/internal/slab"
	"keystat/internal/turn"
)

// A renderer adds an entry's line to dst, and may spoil the entry's key.
type renderer func(dst []byte, e *entry) []byte

const (
	writeBytes   = 512 << 10 // the output that a worker gathers before it waits for its turn
	prefetchKeys = 512
)

// emitter writes tables in key order. Workers render ranges of keys side by side, and write them in turn.
type emitter struct {
	out     io.Writer
	workers []emitWorker
}

type emitWorker struct {
	render renderer
	sorter keyset.Sorter
	refs   []keyset.Ref
	entry  entry
	text   []byte
	ids    [][]uint32 // by table
	_      cpu.CacheLinePad
}

// prefetch readies a few entries, which lie all over the tables' memory.
func (w *emitWorker) prefetch(tables []*table, refs []keyset.Ref) {
	w.ids, _ = slab.Extend(w.ids[:0], len(tables))
	for _, ref := range refs {
		w.ids[ref.List] = append(w.ids[ref.List], ref.ID)
	}
	for i, t := range tables {
		t.prefetch(w.ids[i])
		w.ids[i] = w.ids[i][:0]
	}
}

func newEmitter(out io.Writer, workers int, newRenderer func() renderer) *emitter {
	e := &emitter{out: out, workers: make([]emitWorker, workers)}
	for i := range e.workers {
		e.workers[i].render = newRenderer()
	}
	return e
}

// emitSorting writes tables that have no key in common.
func (e *emitter) emitSorting(tables []*table) error {
	lists := make([]*keyset.List, len(tables))
	for i, t := range tables {
		lists[i] = &t.keys.List
	}
	order := keyset.NewOrder(lists)
	inParallel(min(len(e.workers), order.Ranges()), len(tables), func(_, list int) { order.Divide(list) })
	return e.emit(tables, order.Ranges(), func(w *emitWorker, r int) []keyset.Ref { return w.sorter.Sort(order, r) })
}

// emitSorted writes a table whose keys were added in order.
func (e *emitter) emitSorted(t *table) error {
	const keysPerRange = 2048
	return e.emit([]*table{t}, (t.len()+keysPerRange-1)/keysPerRange, func(w *emitWorker, r int) []keyset.Ref {
		w.refs = w.refs[:0]
		for id := r * keysPerRange; id < min((r+1)*keysPerRange, t.len()); id++ {
			w.refs = append(w.refs, keyset.Ref{ID: uint32(id)})
		}
		return w.refs
	})
}

func (e *emitter) emit(tables []*table, ranges int, keysOf func(*emitWorker, int) []keyset.Ref) (err error) {
	var turns turn.Queue
	inParallel(len(e.workers), ranges, func(worker, r int) {
		w, waited := &e.workers[worker], false
		write := func() {
			if !waited {
				turns.Wait(r)
				waited = true
			}
			if err == nil && len(w.text) > 0 {
				_, err = e.out.Write(w.text)
			}
			w.text = w.text[:0]
		}
		for refs := range slices.Chunk(keysOf(w, r), prefetchKeys) {
			w.prefetch(tables, refs)
			for _, ref := range refs {
				tables[ref.List].load(ref.ID, &w.entry)
				if w.text = w.render(w.text, &w.entry); len(w.text) >= writeBytes {
					write()
				}
			}
		}
		write()
		turns.Done()
	})
	return err
}

// inParallel does each of some tasks once, starting them in order.
func inParallel(workers, tasks int, do func(worker, task int)) {
	var next atomic.Int64
	work := func(worker int) {
		for task := int(next.Add(1) - 1); task < tasks; task = int(next.Add(1) - 1) {
			do(worker, task)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, tasks); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}

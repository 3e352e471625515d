package stage

import (
	"errors"
	"io"
	"slices"

	"keystat/internal/partial"
	"keystat/internal/record"
	"keystat/internal/source"
	"keystat/internal/summary"
)

// MapOptions is a mapper's job.
type MapOptions struct {
	record.Config
	Parts     summary.Parts
	NoCombine bool
	Memory    int
	Threads   int
	// BeforeOutput, if set, hears once whether the output will be sorted, with each key once.
	BeforeOutput func(sorted bool)
	// AfterInput, if set, hears when all input has been read.
	AfterInput func()
}

// MapCounts is a mapper's accounts.
type MapCounts struct {
	record.Counts
	Partials uint64
}

// Map reads records and writes partials. After an error, workers may go on
// writing for a moment; PartialOutput.Abandon stops that.
func Map(inputs *source.List, out io.Writer, o MapOptions) (MapCounts, error) {
	shape := partial.Shape{Keys: max(len(o.Keys), 1), Columns: slices.Repeat([]summary.Spec{{Parts: o.Parts}}, max(len(o.Values), 1))}
	if o.BeforeOutput == nil {
		o.BeforeOutput = func(bool) {}
	}
	if o.NoCombine {
		return mapEach(inputs, out, shape, o)
	}
	workers, tableBytes := affordable(o.Threads, o.Memory)
	privateBytes := min(tableBytes/8/workers, maxPrivateBytes)
	shared := newShards(out, shape, workers, tableBytes-workers*privateBytes, o.BeforeOutput)
	gatherers := make([]*gatherer, workers)
	consumers := make([]func(*record.Batch) error, workers)
	for i := range workers {
		gatherers[i] = newGatherer(shared, newTable(shape, privateBytes))
		consumers[i] = gatherers[i].add
	}
	reader := record.NewReader(o.Config, consumers)
	if err := inputs.Each(reader.Read); err != nil {
		return MapCounts{}, err
	}
	if o.AfterInput != nil {
		o.AfterInput()
	}
	errs := make([]error, workers)
	inParallel(workers, workers, func(_, i int) { errs[i] = gatherers[i].finish() })
	if err := errors.Join(errs...); err != nil {
		return MapCounts{}, err
	}
	err := shared.write(true)
	return MapCounts{reader.Counts(), shared.written}, err
}

// mapEach writes one partial for each record, in input order.
func mapEach(inputs *source.List, out io.Writer, shape partial.Shape, o MapOptions) (MapCounts, error) {
	o.BeforeOutput(false)
	lines, singles := lineBuffer{out: out}, newTable(shape, 0)
	var e entry
	var ids []uint32
	reader := record.NewOrderedReader(o.Config, func(batch *record.Batch) error {
		singles.clear()
		singles.makeRoom(batch.Len())
		ids = ids[:0]
		for i := range uint32(batch.Len()) {
			e.key = batch.Keys.AppendKey(e.key[:0], i)
			ids = append(ids, singles.keys.AddNew(e.key))
		}
		singles.addAt(ids, batch)
		for _, id := range ids {
			singles.load(id, &e)
			lines.text = e.appendPartial(lines.text)
		}
		return lines.flushIfFull()
	})
	if err := inputs.Each(reader.Read); err != nil {
		return MapCounts{}, err
	}
	counts := reader.Counts()
	return MapCounts{counts, counts.Used + counts.Missing}, lines.flush()
}

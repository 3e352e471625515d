package stage

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"keystat/internal/decimal"
	"keystat/internal/fault"
	"keystat/internal/keyset"
	"keystat/internal/partial"
	"keystat/internal/report"
	"keystat/internal/source"
	"keystat/internal/summary"
)

// AllKeys is the ReduceOptions.Top that ranks nothing.
const AllKeys = -1

// ReduceOptions is a reducer's job.
type ReduceOptions struct {
	Report   report.Options
	MinCount int64
	Top      int
	Memory   int
	Threads  int
	// Early lets results out before the input ends, for a caller that discards them on failure.
	Early bool
}

// ReduceCounts is a reducer's accounts.
type ReduceCounts struct {
	Partials    uint64
	Keys        uint64
	Approximate uint64 // keys written whose quantiles are not exact
}

// reducer holds partials until it is sure that no more will come for their keys.
type reducer struct {
	ReduceOptions
	in      partial.Reader
	out     io.Writer
	table   *table
	results *results

	partials   uint64
	outOfOrder bool
	released   bool // some keys have left the table, so no earlier one may come
	lastKey    []byte
	lastID     uint32
	lookup     keyset.Batch
}

// Reduce reads partials and writes results. Unless Early is set, it writes nothing until it has read all its input.
func Reduce(inputs *source.List, out io.Writer, o ReduceOptions) (ReduceCounts, error) {
	r := &reducer{ReduceOptions: o, out: out}
	held := &spool{}
	defer held.close()
	err := eachPartial(inputs, &r.in, func() error {
		if r.table == nil {
			if err := r.checkShape(r.in.Shape); err != nil {
				return r.in.Locate(err)
			}
			r.start(r.in.Shape, held)
		}
		return r.add()
	})
	if err != nil {
		return ReduceCounts{}, err
	}
	if r.table == nil {
		r.start(partial.Shape{Keys: max(len(o.Report.Keys), 1), Columns: make([]summary.Spec, max(len(o.Report.Values), 1))}, held)
	}
	err = r.results.finish(r.table, r.outOfOrder)
	counts := r.results.written()
	counts.Partials = r.partials
	return counts, err
}

func (r *reducer) checkShape(shape partial.Shape) error {
	for _, statistic := range r.Report.Statistics {
		if !shape.Columns[0].Carries(statistic) {
			return fault.BadPartial.Errorf("these partials do not carry what %s needs; run the mapper with --stats %s",
				statistic.Name, strings.Join(summary.Names(r.Report.Statistics), ","))
		}
	}
	if n := len(r.Report.Keys); n > 0 && n != shape.Keys {
		return fault.BadPartial.Errorf("--key lists %d column(s), but these partials have %d", n, shape.Keys)
	}
	if n := len(r.Report.Values); n > 0 && n != len(shape.Columns) {
		return fault.BadPartial.Errorf("--value lists %d column(s), but these partials have %d", n, len(shape.Columns))
	}
	return nil
}

func (r *reducer) start(shape partial.Shape, held *spool) {
	workers, tableBytes := affordable(r.Threads, r.Memory)
	r.results = newResults(r.ReduceOptions, shape, workers, held, r.out)
	// Parts that no statistic reads are checked, but not kept.
	shape.Columns = slices.Repeat([]summary.Spec{summary.NewSpec(r.Report.Statistics, false, decimal.Decimal{})}, len(shape.Columns))
	r.table = newTable(shape, tableBytes-r.results.reserve)
}

func (r *reducer) add() (err error) {
	if order := bytes.Compare(r.in.Key, r.lastKey); order != 0 || r.partials == 0 {
		r.outOfOrder = r.outOfOrder || order < 0
		if r.lastID, err = r.idOf(r.in.Key); err != nil {
			return err
		}
		r.lastKey = append(r.lastKey[:0], r.in.Key...)
	}
	r.partials++
	if err := r.table.merge(r.lastID, r.in.Columns, 0); err != nil {
		return r.in.Locate(err)
	}
	return nil
}

func (r *reducer) idOf(key []byte) (uint32, error) {
	full := !r.table.makeRoom(1)
	switch {
	case r.outOfOrder && (full || r.released):
		return 0, r.in.Locate(fault.Limit.Errorf("the partials are out of order and do not fit in --memory; sort them with LC_ALL=C sort, or raise --memory"))
	case r.outOfOrder:
		r.lookup.Clear()
		r.lookup.Append(key)
		return r.table.idsOf(&r.lookup)[0], nil
	case full:
		r.released = true
		if err := r.results.hold(r.table); err != nil {
			return 0, err
		}
		r.table.clear()
	}
	return r.table.keys.AddNew(key), nil
}

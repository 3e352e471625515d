package stage

import (
	"bufio"
	"io"
	"slices"
	"sync/atomic"

	"keystat/internal/fault"
	"keystat/internal/partial"
	"keystat/internal/report"
	"keystat/internal/summary"
)

// results takes finished keys through --min-count and --top to the report.
type results struct {
	report   *report.Report
	minCount int64
	top      *report.Top // nil without --top
	reserve  int         // the share of the budget that is kept for it
	emitter  *emitter
	held     *spool
	started  bool

	keys, approximate atomic.Uint64
}

func newResults(o ReduceOptions, shape partial.Shape, workers int, held *spool) *results {
	r := &results{report: report.New(o.Report, shape.Keys, shape.Values), minCount: o.MinCount, held: held}
	if o.Top != AllKeys {
		const rowBytes = 512
		r.top, r.reserve, workers = report.NewTop(o.Top), min(o.Top, o.Memory/2/rowBytes)*rowBytes, 1
	}
	r.emitter = newEmitter(held, workers, r.newRenderer)
	return r
}

func (r *results) newRenderer() renderer {
	var key [][]byte
	return func(dst []byte, e *entry) []byte {
		if e.summaries[0].Count < r.minCount {
			return dst
		}
		key = partial.SplitKey(key[:0], e.key)
		approximate := slices.ContainsFunc(e.summaries, func(s summary.Summary) bool { return s.Cut })
		if r.top == nil {
			r.count(approximate)
			return r.report.AppendRow(dst, key, e.summaries)
		}
		if !r.topIsTooLarge() {
			r.top.Offer(r.report.Statistics[0].Of(&e.summaries[0]), func() report.Row {
				return report.Row{Line: r.report.AppendRow(nil, key, e.summaries), Approximate: approximate}
			})
		}
		return dst
	}
}

func (r *results) count(approximate bool) {
	r.keys.Add(1)
	if approximate {
		r.approximate.Add(1)
	}
}

func (r *results) topIsTooLarge() bool {
	const allowance = 16 << 20
	return r.top != nil && r.top.Bytes() > r.reserve+allowance
}

// hold renders a table in key order, for finish to print.
func (r *results) hold(t *table) error { return r.render(t, false) }

func (r *results) render(t *table, outOfOrder bool) (err error) {
	if header := r.report.AppendHeader(nil); !r.started && len(header) > 0 {
		_, err = r.emitter.out.Write(header)
	}
	switch r.started = true; {
	case err != nil:
	case outOfOrder:
		err = r.emitter.emitSorting([]*table{t})
	default:
		err = r.emitter.emitSorted(t)
	}
	if r.topIsTooLarge() {
		return fault.Limit.Errorf("the rows of --top do not fit in --memory; lower the one or raise the other")
	}
	return err
}

// finish prints all that is held, and then the last table.
func (r *results) finish(out io.Writer, t *table, outOfOrder bool) error {
	if r.top == nil && !r.report.Aligned() {
		if _, err := io.Copy(out, r.held.reader()); err != nil {
			return err
		}
		r.emitter.out = out
		return r.render(t, outOfOrder)
	}
	if err := r.render(t, outOfOrder); err != nil {
		return err
	}
	if err := r.holdTop(); err != nil {
		return err
	}
	if r.report.Aligned() {
		return r.report.Align(out, r.held.reader)
	}
	_, err := io.Copy(out, r.held.reader())
	return err
}

func (r *results) holdTop() error {
	if r.top == nil {
		return nil
	}
	buffered := bufio.NewWriter(r.held)
	for row := range r.top.Rows {
		r.count(row.Approximate)
		_, _ = buffered.Write(row.Line) // an error stays until Flush
	}
	return buffered.Flush()
}

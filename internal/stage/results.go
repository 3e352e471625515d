package stage

import (
	"bufio"
	"io"

	"golang.org/x/sys/cpu"

	"keystat/internal/fault"
	"keystat/internal/partial"
	"keystat/internal/report"
	"keystat/internal/slab"
)

// results takes finished keys through --min-count and --top to the report.
type results struct {
	report   *report.Report
	minCount int64
	top      *report.Top // nil without --top
	reserve  int         // the share of the budget that is kept for it
	emitter  *emitter
	held     *spool
	out      io.Writer
	started  bool

	renderers []*rowRenderer
}

func newResults(o ReduceOptions, shape partial.Shape, workers int, held *spool, out io.Writer) *results {
	r := &results{report: report.New(o.Report, shape.Keys, len(shape.Columns)), minCount: o.MinCount, held: held, out: out}
	if o.Top != AllKeys {
		const rowBytes = 512
		r.top, r.reserve, workers = report.NewTop(o.Top), min(o.Top, o.Memory/2/rowBytes)*rowBytes, 1
	}
	r.emitter = newEmitter(held, workers, r.newRenderer)
	if o.Early && r.rowsAreFinal() {
		r.emitter.out = out
	}
	return r
}

// rowsAreFinal reports whether a row can be printed without a look at those after it.
func (r *results) rowsAreFinal() bool { return r.top == nil && !r.report.Aligned() }

// rowRenderer is one worker's state.
type rowRenderer struct {
	*results
	key    [][]byte
	counts ReduceCounts
	_      cpu.CacheLinePad
}

func (r *results) newRenderer() renderer {
	w := &rowRenderer{results: r, key: slab.Private[[]byte](0)}
	r.renderers = append(r.renderers, w)
	return w.renderRow
}

func (w *rowRenderer) renderRow(dst []byte, e *entry) []byte {
	if e.columns[0].Count(e.id) < w.minCount {
		return dst
	}
	w.key = partial.SplitKey(w.key[:0], e.key)
	approximate := false
	for _, column := range e.columns {
		approximate = approximate || column.Approximate(e.id) != 0
	}
	if w.top == nil {
		w.count(approximate)
		return w.report.AppendRow(dst, w.key, e.columns, e.id)
	}
	if !w.topIsTooLarge() {
		w.top.Offer(w.report.Statistics[0].Of(e.columns[0], e.id), func() report.Row {
			return report.Row{Line: w.report.AppendRow(nil, w.key, e.columns, e.id), Approximate: approximate}
		})
	}
	return dst
}

func (w *rowRenderer) count(approximate bool) {
	w.counts.Keys++
	if approximate {
		w.counts.Approximate++
	}
}

func (r *results) written() (total ReduceCounts) {
	for _, w := range r.renderers {
		total.Keys += w.counts.Keys
		total.Approximate += w.counts.Approximate
	}
	return total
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
func (r *results) finish(t *table, outOfOrder bool) error {
	if r.rowsAreFinal() {
		if _, err := io.Copy(r.out, r.held.reader()); err != nil {
			return err
		}
		r.emitter.out = r.out
		return r.render(t, outOfOrder)
	}
	if err := r.render(t, outOfOrder); err != nil {
		return err
	}
	if err := r.holdTop(); err != nil {
		return err
	}
	if r.report.Aligned() {
		return r.report.Align(r.out, r.held.reader)
	}
	_, err := io.Copy(r.out, r.held.reader())
	return err
}

func (r *results) holdTop() error {
	if r.top == nil {
		return nil
	}
	buffered := bufio.NewWriter(r.held)
	for row := range r.top.Rows {
		r.renderers[0].count(row.Approximate)
		_, _ = buffered.Write(row.Line) // an error stays until Flush
	}
	return buffered.Flush()
}

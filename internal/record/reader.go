package record

import (
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"keystat/internal/fault"
	"keystat/internal/hadoop"
	"keystat/internal/source"
	"keystat/internal/turn"
)

// AllBad is the Config.MaxBad that skips any number of bad records.
const AllBad = math.MaxUint64

const (
	defaultChunkBytes = 256 << 10
	badRecordsShown   = 10
)

// Config says how a job's records are read.
type Config struct {
	Options
	Task       *hadoop.Task // nil outside Hadoop
	MaxBad     uint64
	ChunkBytes int // 0 for the default

	// OnLayout hears of each file's layout, and OnSkip of the first bad records that are skipped.
	OnLayout func(name string, layout *Layout)
	OnSkip   func(error)
}

// Describe returns a file's layout.
func Describe(file *source.File, config Config) (Layout, error) {
	_, layout, err := open(file, config.Options, config.Task)
	return layout, err
}

// Reader reads the records of one job, from one file after another.
type Reader struct {
	Config
	counts    Counts
	workers   []*worker
	keepOrder bool

	named     *Layout // the first with a header
	namedFile string
}

type worker struct {
	parser
	buffer  []byte
	consume func(*Batch) error
}

// NewReader returns a reader with one worker for each consumer.
func NewReader(config Config, consumers []func(*Batch) error) *Reader {
	if config.ChunkBytes == 0 {
		config.ChunkBytes = defaultChunkBytes
	}
	r := &Reader{Config: config}
	for _, consume := range consumers {
		r.workers = append(r.workers, &worker{buffer: newBuffer(config.ChunkBytes), consume: consume})
	}
	return r
}

// NewOrderedReader returns a reader that keeps the records in input order.
func NewOrderedReader(config Config, consume func(*Batch) error) *Reader {
	r := NewReader(config, []func(*Batch) error{consume})
	r.keepOrder = true
	return r
}

// Counts returns the totals of all files, if all were read without error.
func (r *Reader) Counts() Counts { return r.counts }

// Read passes a file's good records to the consumers. On error it returns at
// once, since a worker may be waiting for input that never comes.
func (r *Reader) Read(file *source.File) error {
	in, layout, err := open(file, r.Options, r.Task)
	if err != nil {
		return err
	}
	r.counts.Skipped += uint64(in.lines)
	if layout.Values == nil {
		r.counts.Skipped += uint64(countLineEnds(in.head))
		return nil
	}
	if r.OnLayout != nil {
		r.OnLayout(file.Name, &layout)
	}
	if err := r.checkSameColumns(file.Name, &layout); err != nil {
		return err
	}
	p := &pass{Reader: r, in: in, chunks: in.chunks(layout.Dialect, r.ChunkBytes), result: make(chan error, 2)}
	var running sync.WaitGroup
	for _, w := range r.workers {
		w.prepare(&layout, r.keepOrder)
		running.Go(func() { p.work(w) })
	}
	go func() {
		running.Wait()
		p.result <- nil
	}()
	return <-p.result
}

// checkSameColumns refuses a file in which a column's number would mean another column than before.
func (r *Reader) checkSameColumns(name string, layout *Layout) error {
	if !layout.Header {
		return nil
	}
	if r.named == nil {
		r.named, r.namedFile = layout, name
	}
	now := layout.columns()
	for i, before := range r.named.columns() {
		if before >= len(r.named.Names) || now[i] >= len(layout.Names) {
			continue
		}
		wanted := r.named.Names[before]
		if found := matches(wanted, layout.Names); len(found) > 0 && !sameName([]byte(layout.Names[now[i]]), wanted) {
			return fault.BadRecord.Errorf("%s: %s is column %d here, but column %d in %s; choose columns by name, with --key and --value",
				name, fault.Excerpt(wanted), found[0]+1, before+1, r.namedFile)
		}
	}
	return nil
}

// pass is the reading of one file. Chunks are parsed in any order but accounted
// for in file order, so line numbers and the first bad record are always the same.
type pass struct {
	*Reader
	in     *input
	chunks *chunker
	ledger turn.Queue
	lines  int64
	failed atomic.Bool
	result chan error
}

func (p *pass) work(w *worker) {
	for last := false; !last && !p.failed.Load(); {
		chunk, err := p.chunks.next(w.buffer)
		if err == nil {
			err = w.parse(chunk.text, p.MaxBad, w.consume)
		}
		if counts, lines := w.counts, w.lines; err == nil && len(w.bad) == 0 {
			p.ledger.Leave(chunk.ticket, func() { p.account(counts, lines) })
		} else {
			p.ledger.Wait(chunk.ticket)
			p.settle(w, chunk.text, err)
			p.ledger.Done()
		}
		p.chunks.release(chunk)
		last = chunk.last
	}
}

func (p *pass) account(counts Counts, lines int) {
	p.counts.add(counts)
	p.lines += int64(lines)
}

// settle accounts for a chunk that met an error or holds bad records.
func (p *pass) settle(w *worker, text []byte, err error) {
	if p.failed.Load() {
		return
	}
	for i := 0; err == nil && i < len(w.bad); i++ {
		err = p.judge(w, text, w.bad[i])
	}
	if err != nil {
		p.failed.Store(true)
		p.result <- err
	}
	p.account(w.counts, w.lines)
}

// judge skips a bad record, or returns the error that it ends the job with.
func (p *pass) judge(w *worker, text []byte, bad badRecord) error {
	explain := func(ending string) error {
		line := p.lines + int64(countLineEnds(text[:bad.offset]))
		if ending != "" && line+1 == int64(w.oddFirstLine) {
			ending = "; if this line is a header or a title, say --header or --skip N" + ending
		}
		return fmt.Errorf("%s: %w", p.in.position(line), w.explainAt(text, bad, ending))
	}
	switch p.counts.Bad++; {
	case p.counts.Bad > p.MaxBad && p.MaxBad > 0:
		return explain(fmt.Sprintf("; that is more bad records than --max-bad %d", p.MaxBad))
	case p.counts.Bad > p.MaxBad || !bad.skippable:
		return explain("; --max-bad N skips bad records")
	case p.counts.Bad <= badRecordsShown && p.OnSkip != nil:
		p.OnSkip(explain(""))
	}
	return nil
}

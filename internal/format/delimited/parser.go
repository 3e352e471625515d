package delimited

import (
	"slices"

	"keystat/internal/block"
	"keystat/internal/dialect"
	"keystat/internal/format"
	"keystat/internal/slab"
)

// windowBytes is the text that makes one block, so that each pass over it stays in the cache.
const windowBytes = 16 << 10

// parser turns chunks into blocks. Each worker has its own.
type parser struct {
	*syntax
	splitter dialect.Splitter

	text   []byte
	at     int
	lines  int64
	scan   format.Scan
	places []int
	copied []byte
}

func (p *parser) prepare(s *syntax) {
	p.syntax = s
	p.splitter.Reset(s.Dialect, max(s.Needed, len(s.Names))+1)
	p.scan.Columns = make([]block.Column, len(s.Chosen))
}

func (p *parser) Start(text []byte, _ any) { p.text, p.at, p.lines = text, 0, 0 }

func (p *parser) Scan() *format.Scan {
	if p.at == len(p.text) {
		return nil
	}
	s := &p.scan
	s.Skipped, s.Bad, p.places, p.copied = 0, s.Bad[:0], p.places[:0], p.copied[:0]
	for i := range s.Columns {
		s.Columns[i].Spans = s.Columns[i].Spans[:0]
	}
	for end := min(p.at+windowBytes, len(p.text)); p.at < end; p.at += p.splitter.Size {
		p.readRow(p.at)
	}
	p.copied = slices.Grow(p.copied, slab.Padding)
	for i := range s.Columns {
		s.Columns[i].Text = p.copied
	}
	s.Rows = len(p.places)
	return s
}

func (p *parser) readRow(at int) {
	p.splitter.Split(p.text[at:])
	r := &p.splitter.Row
	p.lines += int64(r.Lines)
	if r.IsBlank() || p.IsHeader(r) {
		p.scan.Skipped++
		return
	}
	if flaw := p.Check(r); flaw != dialect.NoFlaw {
		p.scan.Bad = append(p.scan.Bad, format.BadRecord{Place: at, Skippable: flaw.Skippable(r), Explain: func() error {
			p.splitter.Split(p.text[at:])
			return p.Explain(r, flaw)
		}})
		return
	}
	p.places = append(p.places, at)
	for i, column := range p.Chosen {
		start := len(p.copied)
		p.copied = append(p.copied, r.Cells[column]...)
		p.scan.Columns[i].Spans = append(p.scan.Columns[i].Spans, slab.Span{Start: uint32(start), End: uint32(len(p.copied))})
	}
}

func (p *parser) Place(row int) int { return p.places[row] }

func (p *parser) End() format.PieceEnd { return format.PieceEnd{Lines: p.lines} }

package record

import (
	"cmp"
	"slices"

	"keystat/internal/decimal"
	"keystat/internal/partial"
	"keystat/internal/slab"
)

// windowBytes is the text that makes one batch, so that each pass over it stays in the cache.
const windowBytes = 16 << 10

// allKey is the key of every record under --no-key.
const allKey = "all"

// parser turns chunks into batches. Each worker has its own.
type parser struct {
	*Layout
	splitter *splitter
	fast     fastPath
	batch    Batch
	key      []byte
	values   []value

	sawMissing bool // in this batch
	outcome
}

type value struct {
	number  decimal.Decimal
	present bool
}

// outcome is what parsing a chunk found besides good records.
type outcome struct {
	counts Counts
	lines  int
	bad    []badRecord
}

type badRecord struct {
	offset    uint32
	skippable bool
}

// prepare turns to a file's layout.
func (p *parser) prepare(layout *Layout, keepOrder bool) {
	p.Layout = layout
	p.splitter = newSplitter(layout.Dialect, max(layout.needed, len(layout.Names))+1)
	p.values = slab.Private[value](len(layout.numeric))
	if p.batch.Numbers == nil {
		p.batch.Numbers, p.key = slab.Private[decimal.Values](len(layout.numeric)), slab.Private[byte](0)
	}
	p.fast.prepare(layout, keepOrder)
}

// parse passes the good records of padded text to consume, until more than maxBad are bad.
func (p *parser) parse(text []byte, maxBad uint64, consume func(*Batch) error) error {
	p.outcome = outcome{bad: p.bad[:0]}
	for at := 0; at < len(text) && uint64(len(p.bad)) <= maxBad; {
		if end := min(at+windowBytes, len(text)); p.fast.usable {
			at = p.parseWindow(text, at, end)
		} else {
			for at < end {
				at = p.parseRecord(text, at)
			}
		}
		if err := p.flush(consume); err != nil {
			return err
		}
	}
	slices.SortFunc(p.bad, func(a, b badRecord) int { return cmp.Compare(a.offset, b.offset) })
	return nil
}

func (p *parser) flush(consume func(*Batch) error) error {
	if p.batch.Len() == 0 {
		return nil
	}
	if p.sawMissing {
		p.counts.addWithMissing(p.batch.Numbers[:len(p.Values)])
	} else {
		p.counts.Used += uint64(p.batch.Len())
	}
	err := consume(&p.batch)
	p.batch.Clear()
	p.sawMissing = false
	return err
}

// parseRecord is the general path. It reads the record at an offset, and returns the offset after it.
func (p *parser) parseRecord(text []byte, at int) int {
	p.splitter.split(text[at:])
	r := &p.splitter.row
	p.lines += r.lines
	if r.blank() || r.flaw == sound && p.isHeader(r) {
		p.counts.Skipped++
	} else if problem := p.read(r); problem.flaw != sound {
		p.bad = append(p.bad, badRecord{uint32(at), problem.skippable(r)})
	} else {
		p.batch.Keys.Append(p.key)
		for i, v := range p.values {
			p.batch.Numbers[i].Append(v.number, v.present)
			p.sawMissing = p.sawMissing || !v.present
		}
	}
	return at + r.size
}

// read sets p.key and p.values from a row, or says why it is bad.
func (p *parser) read(r *row) problem {
	if r.flaw != sound {
		return problem{flaw: r.flaw}
	}
	found := problem{flaw: wrongWidth}
	if p.fits(r) {
		found = p.readValues(r)
	}
	switch {
	case found.flaw == sound:
		return p.readKey(r)
	case len(p.Names) > 0 && p.isOtherHeader(r.cells):
		return problem{flaw: otherHeader}
	}
	return found
}

func (p *parser) readValues(r *row) problem {
	for i, column := range p.numeric {
		number, present, err := p.Numbers.read(r.cells[column])
		switch {
		case err != nil:
			return problem{badValue, column, err}
		case i == len(p.Values) && present && number.Sign() < 0:
			return problem{flaw: negativeWeight, column: column}
		}
		p.values[i] = value{number, present}
	}
	return problem{}
}

func (p *parser) readKey(r *row) problem {
	p.key = p.key[:0]
	if len(p.Keys) == 0 {
		p.key = append(p.key, allKey...)
	}
	for i, column := range p.Keys {
		if i > 0 {
			p.key = append(p.key, partial.KeySeparator)
		}
		// Only a column that is chosen twice can make a key this long.
		if p.key = partial.AppendKeyColumn(p.key, r.cells[column]); len(p.key) > partial.MaxKeyBytes {
			return problem{flaw: keyTooLong}
		}
	}
	return problem{}
}

// explainAt reads a bad record again, to put its problem into words.
func (p *parser) explainAt(text []byte, bad badRecord, ending string) error {
	p.splitter.split(text[bad.offset:])
	return p.explain(&p.splitter.row, p.read(&p.splitter.row), ending)
}

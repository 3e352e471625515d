package record

import (
	"slices"
	"unicode/utf8"

	"keystat/internal/decimal"
	"keystat/internal/partial"
	"keystat/internal/slab"
)

// fastPath reads the rows of a window's grid in short passes, column by column.
// Whatever is unusual it hands to the general path, so a batch's records are
// not in input order.
type fastPath struct {
	usable   bool
	mark     byte              // the decimal mark; a digit admits whole numbers only
	suspects []decimal.Decimal // numbers that may be a missing marker or part of a header

	grid
	unusual  []uint32 // indexes into rows
	rejects  []uint32
	spans    []slab.Span
	keySpans [][]slab.Span
	joined   []byte
}

func (f *fastPath) prepare(l *Layout, keepOrder bool) {
	distinctKeys := len(slices.Compact(slices.Sorted(slices.Values(l.Keys)))) == len(l.Keys)
	f.usable = !keepOrder && l.Delimiter[0] < utf8.RuneSelf && l.Fields >= l.needed && distinctKeys
	f.grid.prepare(l)
	f.mark, f.suspects, f.keySpans = l.mark(), slices.Clone(l.missingNumbers), make([][]slab.Span, len(l.Keys))
	if l.wary {
		f.mark = '0'
	}
	suspects := slices.Clone(l.missingTexts)
	if first := l.Values[0]; first < len(l.Names) {
		suspects = append(suspects, trim([]byte(l.Names[first])))
	}
	for _, text := range suspects {
		if number, err := decimal.Parse(text, l.mark()); err == nil {
			f.suspects = append(f.suspects, number)
		}
	}
}

// parseWindow reads the records that start in text[start:end], and returns the offset after them.
func (p *parser) parseWindow(text []byte, start, end int) (next int) {
	f := &p.fast
	for f.start(text[start:end]); ; f.skipTo(next - start) {
		// The window's last record always comes this way, since it may run on.
		if next = p.parseRecord(text, start+f.listRows()); next >= end {
			break
		}
	}
	f.unusual = f.unusual[:0]
	p.checkEmptyCells()
	for i := range p.numeric {
		p.parseColumn(i)
	}
	p.dropUnusual()
	p.appendKeys()
	p.lines += len(f.rows)
	for _, offset := range f.unusual {
		p.parseRecord(text, start+int(offset))
	}
	return next
}

// checkEmptyCells finds the rows whose marks are plain but whose width is not.
func (p *parser) checkEmptyCells() {
	f := &p.fast
	blanks, surplus := p.Delimiter == Blanks, len(p.Names) > 0 && p.Fields > len(p.Names)
	if !blanks && !surplus {
		return
	}
	for i, m := range f.rows {
		for column := range p.Fields {
			span := f.span(m, column)
			if empty := span.Start == span.End; blanks && empty || surplus && column >= len(p.Names) && !empty {
				f.unusual = append(f.unusual, uint32(i))
			}
		}
	}
}

// parseColumn appends the i-th numeric column of the plain rows to the batch.
func (p *parser) parseColumn(i int) {
	f, values, column := &p.fast, &p.batch.Numbers[i], p.numeric[i]
	spans := f.column(f.spans, column)
	f.spans = spans
	var words []decimal.Word
	values.Words, words = slab.Extend(values.Words, len(spans))
	f.rejects = decimal.ParseWords(words, f.window, spans, f.mark, f.rejects[:0])
	for _, row := range f.rejects {
		cell := f.window[spans[row].Start:spans[row].End]
		number, present, err := p.Numbers.read(cell)
		word, fits := number.Reduced()
		if !present {
			word, p.sawMissing = decimal.Missing, true
		}
		first := f.window[offsetAfter(f.marks[f.rows[row]])]
		mayBeBlank := first == f.set.delimiter || first <= ' ' || first == '"' || first == "\u00a0"[0] || first == "\u202f"[0]
		if err != nil || !fits || !present && mayBeBlank || column < len(p.Names) && sameName(cell, p.Names[column]) {
			f.unusual = append(f.unusual, row)
		}
		words[row] = word
	}
	if isWeight := i == len(p.Values); isWeight || len(f.suspects) > 0 {
		for row, word := range words {
			if word.Ordinary() && (isWeight && word.Coef < 0 || f.isSuspect(word)) {
				f.unusual = append(f.unusual, uint32(row))
			}
		}
	}
}

func (f *fastPath) isSuspect(word decimal.Word) bool {
	return slices.ContainsFunc(f.suspects, func(suspect decimal.Decimal) bool { return suspect.Cmp(word.Decimal()) == 0 })
}

// dropUnusual takes the unusual rows out of the plain ones, and leaves their offsets in f.unusual.
func (p *parser) dropUnusual() {
	f := &p.fast
	if len(f.unusual) == 0 {
		return
	}
	slices.Sort(f.unusual)
	dropped := slices.Compact(f.unusual)
	for i := range p.batch.Numbers {
		words := &p.batch.Numbers[i].Words
		*words = (*words)[:p.batch.Len()+len(without((*words)[p.batch.Len():], dropped))]
	}
	f.rejects = f.rejects[:0]
	for _, row := range dropped {
		f.rejects = append(f.rejects, offsetAfter(f.marks[f.rows[row]]))
	}
	f.rows = without(f.rows, dropped)
	f.unusual, f.rejects = f.rejects, f.unusual
}

// without removes the elements at some ascending indexes, in place.
func without[T any](all []T, indexes []uint32) []T {
	kept, from := all[:0], uint32(0)
	for _, index := range indexes {
		kept, from = append(kept, all[from:index]...), index+1
	}
	return append(kept, all[from:]...)
}

// appendKeys adds the rows' keys, none of which needs an escape.
func (p *parser) appendKeys() {
	f := &p.fast
	for i, column := range p.Keys {
		f.keySpans[i] = f.column(f.keySpans[i], column)
	}
	if len(p.Keys) == 1 {
		p.batch.Keys.AppendSpans(f.window, f.keySpans[0])
		return
	}
	f.spans, _ = slab.Extend(f.spans[:0], len(f.rows))
	f.joined = slices.Grow(f.joined[:0], windowBytes+slab.Padding)
	if len(p.Keys) == 0 {
		f.joined = append(f.joined, allKey...)
		for row := range f.spans {
			f.spans[row] = slab.Span{End: uint32(len(allKey))}
		}
	} else {
		f.joined = joinColumns(f.joined, f.spans, f.window, f.keySpans)
	}
	p.batch.Keys.AppendSpans(f.joined, f.spans)
}

// joinColumns sets each row's span to its key in joined, which has room for the window and its padding.
func joinColumns(joined []byte, spans []slab.Span, window []byte, columns [][]slab.Span) []byte {
	// Moving a fixed size needs no call, and what it moves too many is overwritten.
	type block = [32]byte
	joined, window = joined[:cap(joined)], window[:len(window)+slab.Padding]
	at := uint32(0)
	for row := range spans {
		start := at
		for _, column := range columns {
			cell := column[row]
			if size := cell.End - cell.Start; size <= uint32(len(block{})) {
				*(*block)(joined[at:]) = block(window[cell.Start:])
				at += size
			} else {
				at += uint32(copy(joined[at:], window[cell.Start:cell.End]))
			}
			joined[at] = partial.KeySeparator
			at++
		}
		spans[row] = slab.Span{Start: start, End: at - 1}
	}
	return joined[:at]
}

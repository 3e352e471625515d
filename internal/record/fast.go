package record

import (
	"slices"

	"keystat/internal/decimal"
	"keystat/internal/partial"
	"keystat/internal/slab"
)

// fastPath reads the plain rows of a window in short passes, column by column.
// Whatever is unusual it hands to the general path, so a batch's records are
// not in input order.
type fastPath struct {
	usable   bool
	set      markSet
	mark     byte              // the decimal mark; a digit admits whole numbers only
	suspects []decimal.Decimal // numbers that may be a missing marker or part of a header

	window  []byte
	marks   []mark   // the first stands for the window's start
	rows    []uint32 // for each plain row, the index of the mark before it
	unusual []uint32 // indexes into rows
	spans   []slab.Span
	rejects []uint32
	joined  []byte
}

func (f *fastPath) prepare(l *Layout, keepOrder bool) {
	f.usable = !keepOrder && len(l.Delimiter) == 1 && l.Fields >= l.needed
	f.set, f.mark, f.suspects = newMarkSet(l.Dialect), l.mark(), slices.Clone(l.missingNumbers)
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
	if f.marks == nil {
		f.marks, f.rows = make([]mark, 1+windowBytes+markSlack), make([]uint32, windowBytes)
	}
}

// parseWindow reads the records that start in text[start:end], and returns the offset after them.
func (p *parser) parseWindow(text []byte, start, end int) (next int) {
	f := &p.fast
	f.window = text[start:end]
	f.marks = f.marks[:1+f.set.scan(f.marks[1:cap(f.marks)], f.window)]
	plain, m := 0, 0
	for {
		plain, m = listPlain(f.rows[:windowBytes], plain, f.marks, m, p.Fields, f.set.delimiter)
		// The window's last record always comes this way, since it may run on.
		if next = p.parseRecord(text, start+int(offsetAfter(f.marks[m]))); next >= end {
			break
		}
		for int(offsetAfter(f.marks[m])) < next-start {
			m++
		}
	}
	f.rows, f.unusual = f.rows[:plain], f.unusual[:0]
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

// listPlain adds to rows[:n] until the row after mark m is not plain, and returns the new n and m.
func listPlain(rows []uint32, n int, marks []mark, m, fields int, delimiter byte) (int, int) {
	for ; m+fields+1 < len(marks); n++ {
		next := m + fields
		for _, between := range marks[m+1 : next] {
			if byte(between) != delimiter {
				return n, m
			}
		}
		if end := marks[next]; byte(end) != '\n' {
			if byte(end) != '\r' {
				break
			}
			if marks[next+1] == end+1<<8-'\r'+'\n' {
				if next++; next+1 == len(marks) {
					break
				}
			}
		}
		rows[n], m = uint32(m), next
	}
	return n, m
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
			span := spanOf(f.marks[int(m)+column:])
			if empty := span.Start == span.End; blanks && empty || surplus && column >= len(p.Names) && !empty {
				f.unusual = append(f.unusual, uint32(i))
			}
		}
	}
}

func spanOf(marks []mark) slab.Span {
	return slab.Span{End: offsetAfter(marks[1]) - 1, Start: offsetAfter(marks[0])}
}

// spansOf returns where a column stands in each plain row.
func (f *fastPath) spansOf(column int) []slab.Span {
	f.spans, _ = slab.Extend(f.spans[:0], len(f.rows))
	spans, marks := f.spans[:len(f.rows)], f.marks[min(column, len(f.marks)):]
	for i, m := range f.rows {
		spans[i] = spanOf(marks[m : m+2])
	}
	return spans
}

// parseColumn appends the i-th numeric column of the plain rows to the batch.
func (p *parser) parseColumn(i int) {
	f, values, column := &p.fast, &p.batch.Numbers[i], p.numeric[i]
	spans := f.spansOf(column)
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
		mayBeBlank := first == f.set.delimiter || first <= ' ' || first == "\u00a0"[0] || first == "\u202f"[0]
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

// appendKeys adds the plain rows' keys, none of which needs an escape.
func (p *parser) appendKeys() {
	f := &p.fast
	if len(p.Keys) == 1 {
		p.batch.Keys.AppendSpans(f.window, f.spansOf(p.Keys[0]))
		return
	}
	joined, spans := f.joined[:0], f.spans[:0]
	for _, m := range f.rows {
		start := len(joined)
		if len(p.Keys) == 0 {
			joined = append(append(joined, allKey...), partial.KeySeparator)
		}
		for _, column := range p.Keys {
			span := spanOf(f.marks[int(m)+column:])
			joined = append(append(joined, f.window[span.Start:span.End]...), partial.KeySeparator)
		}
		spans = append(spans, slab.Span{Start: uint32(start), End: uint32(len(joined) - 1)})
	}
	f.joined, f.spans = slices.Grow(joined, slab.Padding), spans
	p.batch.Keys.AppendSpans(f.joined, spans)
}

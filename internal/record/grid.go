package record

import (
	"bytes"
	"strings"

	"keystat/internal/partial"
	"keystat/internal/slab"
)

// grid finds the cells of a window's rows from its marks. It lists only rows
// of the usual width whose chosen cells can be read as they stand.
type grid struct {
	set    markSet
	fields int
	chosen []bool // by column; nil if only plain rows may be listed
	// patterns holds the marked bytes of a window of plain rows that end in LF, and in CRLF.
	patterns [2][]byte

	window []byte
	// marks holds one for the window's start and then those scanned. After
	// them come the cell boundaries of each row that is not plain.
	marks   []mark
	scanned int
	at      int      // the index of the mark before the next row
	rows    []uint32 // the same for each listed row
	quotes  bool     // some chosen cell is quoted
}

func (g *grid) prepare(l *Layout) {
	g.set, g.fields, g.chosen = newMarkSet(l.Dialect), l.Fields, nil
	if l.Delimiter != Blanks {
		g.chosen = make([]bool, l.needed)
		for _, column := range l.columns() {
			g.chosen[column] = true
		}
	}
	for i, end := range []string{"\n", "\r\n"} {
		row := strings.Repeat(l.Delimiter[:1], min(l.Fields-1, windowBytes)) + end
		g.patterns[i] = bytes.Repeat([]byte(row), windowBytes/len(row)+1)
	}
	if g.marks == nil {
		g.marks, g.rows = make([]mark, 3*windowBytes+markSlack), make([]uint32, windowBytes)
	}
}

func (g *grid) start(window []byte) {
	g.scanned = 1 + g.set.scan(g.marks[1:cap(g.marks)], window)
	g.window, g.marks, g.at, g.rows, g.quotes = window, g.marks[:g.scanned], 0, g.rows[:0], false
}

// listRows lists rows until one needs the general path, and returns its offset.
func (g *grid) listRows() int {
	for more := true; more; more = g.chosen != nil && g.listOdd() {
		g.listPlain()
	}
	return int(offsetAfter(g.marks[g.at]))
}

// skipTo goes on at the row that starts at an offset within the window.
func (g *grid) skipTo(offset int) {
	for int(offsetAfter(g.marks[g.at])) < offset {
		g.at++
	}
}

// listPlain lists rows for as long as their marks repeat one pattern: the delimiters, and the first row's line end.
func (g *grid) listPlain() {
	marks := g.marks[g.at+1 : max(g.scanned-2, g.at+1)] // the last rows may run on
	if len(marks) < g.fields {
		return
	}
	pattern, stride := g.patterns[0], g.fields
	if byte(marks[g.fields-1]) == '\r' {
		pattern, stride = g.patterns[1], g.fields+1
	}
	var added []uint32
	g.rows, added = slab.Extend(g.rows, matching(marks, pattern)/stride)
	at := g.at
	for i := range added {
		if stride > g.fields && g.marks[at+stride] != following(g.marks[at+g.fields], '\n') {
			g.rows = g.rows[:len(g.rows)-len(added)+i]
			break
		}
		added[i], at = uint32(at), at+stride
	}
	g.at = at
}

// matching returns how many marks in a row have the pattern's bytes.
func matching(marks []mark, pattern []byte) (n int) {
	for len(marks) >= 4 && len(pattern) >= 4 &&
		(byte(marks[0])^pattern[0])|(byte(marks[1])^pattern[1])|(byte(marks[2])^pattern[2])|(byte(marks[3])^pattern[3]) == 0 {
		marks, pattern, n = marks[4:], pattern[4:], n+4
	}
	for i, m := range marks {
		if byte(m) != pattern[i] {
			return n + i
		}
	}
	return n + len(marks)
}

// following returns the mark that a byte would have right after another.
func following(m mark, b byte) mark { return m&^0xff + 1<<8 + mark(b) }

// listOdd lists the next row if its other marks are harmless: quotes around a
// cell, or whatever stands within one line in a cell that is not chosen.
func (g *grid) listOdd() bool {
	marks := g.marks[:g.scanned]
	bounds := append(g.marks, marks[g.at])
	for m := g.at + 1; m+2 < len(marks); m++ {
		column := len(bounds) - len(g.marks) - 1
		chosen := column < len(g.chosen) && g.chosen[column]
		switch b := byte(marks[m]); {
		case b == g.set.delimiter:
			bounds = append(bounds, marks[m])
		case isLineEnd(b):
			if column != g.fields-1 {
				return false
			}
			g.rows, g.marks, g.at = append(g.rows, uint32(len(g.marks))), append(bounds, marks[m]), m
			if b == '\r' && marks[m+1] == following(marks[m], '\n') {
				g.at++
			}
			return true
		case marks[m] == following(bounds[len(bounds)-1], '"'):
			m = g.closingQuote(m+1, chosen)
			g.quotes = g.quotes || chosen
		case chosen || marks[m] == following(marks[g.at], byteOrderMark[0]):
			return false
		}
	}
	return false
}

// closingQuote returns the index of the mark that ends a quoted cell, or one
// past all marks if the cell needs the general path.
func (g *grid) closingQuote(m int, chosen bool) int {
	for marks := g.marks[:g.scanned]; m+1 < len(marks); m++ {
		b, next := byte(marks[m]), byte(marks[m+1])
		adjacent := marks[m+1] == following(marks[m], next)
		switch {
		case b == g.set.delimiter && (!chosen || !partial.NeedsEscape(b)):
		case b == '"' && adjacent && (next == g.set.delimiter || isLineEnd(next)):
			return m
		case chosen || isLineEnd(b) || b == '"' && (!adjacent || next != '"'):
			return g.scanned
		case b == '"':
			m++
		}
	}
	return g.scanned
}

func (g *grid) span(row uint32, column int) slab.Span {
	bounds := g.marks[int(row)+column:]
	return slab.Span{End: offsetAfter(bounds[1]) - 1, Start: offsetAfter(bounds[0])}
}

// column returns where a chosen column stands in each listed row, without its quotes. It reuses spans.
func (g *grid) column(spans []slab.Span, column int) []slab.Span {
	spans, _ = slab.Extend(spans[:0], len(g.rows))
	if len(spans) > 0 {
		fillSpans(spans, g.rows, g.marks[column:])
	}
	if g.quotes {
		for i, span := range spans {
			if g.window[span.Start] == '"' {
				spans[i] = slab.Span{Start: span.Start + 1, End: span.End - 1}
			}
		}
	}
	return spans
}

//go:noinline // Inlined, its variables do not stay in registers.
func fillSpans(spans []slab.Span, rows []uint32, marks []mark) {
	spans = spans[:len(rows)]
	after := marks[1:]
	before := marks[:len(after)]
	for i, row := range rows {
		spans[i] = slab.Span{Start: offsetAfter(before[row]), End: offsetAfter(after[row]) - 1}
	}
}

package record

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"keystat/internal/fault"
)

const noHeader = -1

// findHeader settles the header, the titles above it and the columns, and returns the rows below.
func (r *reading) findHeader(rows []sampleRow, o *Options) (records []sampleRow, err error) {
	// Where titles are not left open, only the first row can be the header.
	candidates := len(rows)
	if o.Skip != Open || o.inTask {
		candidates = 1
	}
	soleColumn := r.split == 0 && !o.inTask
	at := noHeader
	if o.NamesNeedHeader() {
		at = r.rowWithNames(rows[:candidates], o.namesAsked())
		r.Names = namesIn(&rows[at].row)
	}
	unresolved := r.resolveColumns(o, soleColumn)
	switch {
	case at != noHeader:
	case unresolved != nil:
		return nil, unresolved
	case o.Header == On:
		at = r.declaredHeader(rows, candidates)
	case o.Header != Off && len(o.Names) == 0 && !o.inTask:
		at = r.evidentHeader(rows, candidates)
	}
	if at == noHeader {
		return rows, nil
	}
	if err := r.takeHeader(rows, at, unresolved); err != nil {
		return nil, lineError{err, rows[at].line}
	}
	return rows[at+1:], nil
}

func (r *reading) takeHeader(rows []sampleRow, at int, unresolved error) error {
	header := &rows[at]
	r.Header, r.headerText, r.showsQuotes = true, header.text, len(header.quoted) > 0 && header.flaw == sound
	switch {
	case header.flaw != sound:
		return r.explain(&header.row, problem{flaw: header.flaw}, "")
	case unresolved != nil:
		return unresolved
	case len(r.Names) == 0:
		r.Names = namesIn(&header.row)
	case !r.isHeader(&header.row):
		return fault.BadRecord.Errorf("the header %s differs from --columns, which are %s", fault.Excerpt(header.text), listNames(r.Names))
	}
	for _, title := range rows[:at] {
		if filledCells(&title.row) >= filledCells(&header.row) && r.Delimiter != Blanks || r.kindOfRecord(&title.row) == number {
			return fault.BadRecord.Errorf("above this header stands %s, which looks like data; if it is a title, say --skip %d",
				fault.Excerpt(title.text), header.line)
		}
	}
	if at > 0 {
		r.Skip = header.line
	}
	return nil
}

// rowWithNames returns the first row that holds the most names. If none holds
// any, the widest of the first rows is the best source of names for a message.
func (r *reading) rowWithNames(rows []sampleRow, asked []string) (best int) {
	const titlesAtMost = 20
	for i := range rows {
		found := 0
		for _, name := range asked {
			if slices.ContainsFunc(rows[i].cells, func(cell []byte) bool { return sameName(cell, name) }) {
				found++
			}
		}
		wider := filledCells(&rows[i].row) > filledCells(&rows[best].row) && i < titlesAtMost
		if found > r.namesFound || r.namesFound == 0 && wider {
			best, r.namesFound = i, found
		}
		if found == len(asked) {
			break
		}
	}
	return best
}

// declaredHeader finds the header that --header promises.
func (r *reading) declaredHeader(rows []sampleRow, candidates int) int {
	at := slices.IndexFunc(rows[:candidates], func(row sampleRow) bool { return r.isHeader(&row.row) })
	if at == noHeader {
		at = r.evidentHeader(rows, candidates)
	}
	if at == noHeader {
		at = slices.IndexFunc(rows[:candidates], func(row sampleRow) bool { return row.filled >= r.needed })
	}
	return max(at, 0)
}

// evidentHeader finds a header that no flag promises. A bad first record must not pass for one.
func (r *reading) evidentHeader(rows []sampleRow, candidates int) int {
	widestTitle, aboveBadRecord := 0, noHeader
	isRecord := func(row sampleRow) bool { return r.kindOfRecord(&row.row) != text }
	for i := range rows[:candidates] {
		row := &rows[i].row
		if r.kindOfRecord(row) == number {
			break
		}
		if filledCells(row) > widestTitle && r.namesValues(row) {
			named := Layout{Names: namesIn(row)}
			below := slices.DeleteFunc(slices.Clone(rows[i+1:]), func(row sampleRow) bool { return named.isHeader(&row.row) })
			switch {
			case !slices.ContainsFunc(below, isRecord) || r.keyRecurs(row, below):
			case isRecord(below[0]):
				return i
			case !r.namesValues(&below[0].row) || r.keyRecurs(&below[0].row, below[1:]):
				aboveBadRecord = i // unless a better header follows
			}
		}
		widestTitle = max(widestTitle, filledCells(row))
	}
	return aboveBadRecord
}

func (r *reading) namesValues(header *row) bool {
	if header.flaw != sound || header.count < r.needed {
		return false
	}
	return !slices.ContainsFunc(r.numeric, func(column int) bool {
		cell := trim(header.cells[column])
		return !startsWithLetter(cell) || r.kindOf(cell) != text || sameName(cell, "Inf") || sameName(cell, "Infinity")
	})
}

func startsWithLetter(cell []byte) bool {
	const latin1Letters = 0xc0
	first, size := utf8.DecodeRune(cell)
	return unicode.IsLetter(first) || first == utf8.RuneError && size == 1 && cell[0] >= latin1Letters
}

func (r *reading) keyRecurs(first *row, below []sampleRow) bool {
	return len(r.Keys) > 0 && slices.ContainsFunc(below, func(record sampleRow) bool {
		return !slices.ContainsFunc(r.Keys, func(column int) bool { return !bytes.Equal(record.cell(column), first.cells[column]) })
	})
}

func filledCells(r *row) (n int) {
	for _, cell := range r.cells {
		if !isBlank(cell) {
			n++
		}
	}
	return n
}

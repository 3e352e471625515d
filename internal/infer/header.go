package infer

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"keystat/internal/cell"
	"keystat/internal/dialect"
	"keystat/internal/fault"
)

const noHeader = -1

// findHeader settles the header, the titles above it and the columns, and returns the rows below.
func (r *reading) findHeader(rows []sampleRow, o *question) (records []sampleRow, err error) {
	// Where titles are not left open, only the first row can be the header.
	candidates := len(rows)
	if o.Skip != Open || o.Pinned {
		candidates = 1
	}
	soleColumn := r.split == 0 && !o.Pinned
	at := noHeader
	if o.NamesNeedHeader() {
		at = r.rowWithNames(rows[:candidates], o.namesAsked())
		r.Names = rows[at].Strings()
	}
	unresolved := r.resolveColumns(o, soleColumn)
	switch {
	case at != noHeader:
	case unresolved != nil:
		return nil, unresolved
	case o.Header == On:
		at = r.declaredHeader(rows, candidates)
	case o.Header != Off && len(o.Names) == 0 && !o.Pinned:
		at = r.evidentHeader(rows, candidates)
	}
	if at == noHeader {
		return rows, nil
	}
	if err := r.takeHeader(rows, at, unresolved); err != nil {
		return nil, LineError{err, rows[at].line}
	}
	return rows[at+1:], nil
}

func (r *reading) takeHeader(rows []sampleRow, at int, unresolved error) error {
	header := &rows[at]
	r.HasHeader, r.headerText, r.showsQuotes = true, header.Text, len(header.Quoted) > 0 && header.Flaw == dialect.NoFlaw
	switch {
	case header.Flaw != dialect.NoFlaw:
		return r.Explain(&header.Row, header.Flaw)
	case unresolved != nil:
		return unresolved
	case len(r.Names) == 0:
		r.Names = header.Strings()
	case !r.IsHeader(&header.Row):
		return fault.BadRecord.Errorf("the header %s differs from --columns, which are %s", fault.Excerpt(header.Text), cell.ListNames(r.Names))
	}
	for _, title := range rows[:at] {
		if filledCells(&title.Row) >= filledCells(&header.Row) && r.Delimiter != Blanks || r.kindOfRecord(&title.Row) == cell.Number {
			return fault.BadRecord.Errorf("above this header stands %s, which looks like data; if it is a title, say --skip %d",
				fault.Excerpt(title.Text), header.line)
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
			if slices.ContainsFunc(rows[i].Cells, func(text []byte) bool { return cell.SameName(text, name) }) {
				found++
			}
		}
		wider := filledCells(&rows[i].Row) > filledCells(&rows[best].Row) && i < titlesAtMost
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
	at := slices.IndexFunc(rows[:candidates], func(row sampleRow) bool { return r.IsHeader(&row.Row) })
	if at == noHeader {
		at = r.evidentHeader(rows, candidates)
	}
	if at == noHeader {
		at = slices.IndexFunc(rows[:candidates], func(row sampleRow) bool { return row.Filled >= r.Needed })
	}
	return max(at, 0)
}

// evidentHeader finds a header that no flag promises. A bad first record must not pass for one.
func (r *reading) evidentHeader(rows []sampleRow, candidates int) int {
	widestTitle, aboveBadRecord := 0, noHeader
	isRecord := func(row sampleRow) bool { return r.kindOfRecord(&row.Row) != cell.Text }
	for i := range rows[:candidates] {
		row := &rows[i].Row
		if r.kindOfRecord(row) == cell.Number {
			break
		}
		if filledCells(row) > widestTitle && r.namesValues(row) {
			named := dialect.Table{Names: row.Strings()}
			below := slices.DeleteFunc(slices.Clone(rows[i+1:]), func(row sampleRow) bool { return named.IsHeader(&row.Row) })
			switch {
			case !slices.ContainsFunc(below, isRecord) || r.keyRecurs(row, below):
			case isRecord(below[0]):
				return i
			case !r.namesValues(&below[0].Row) || r.keyRecurs(&below[0].Row, below[1:]):
				aboveBadRecord = i // unless a better header follows
			}
		}
		widestTitle = max(widestTitle, filledCells(row))
	}
	return aboveBadRecord
}

func (r *reading) namesValues(header *dialect.Row) bool {
	if header.Flaw != dialect.NoFlaw || header.Count < r.Needed {
		return false
	}
	return len(r.Numeric) > 0 && !slices.ContainsFunc(r.Numeric, func(column int) bool {
		text := cell.Trim(header.Cells[column])
		return !startsWithLetter(text) || r.Numbers.KindOf(text) != cell.Text || cell.SameName(text, "Inf") || cell.SameName(text, "Infinity")
	})
}

func startsWithLetter(text []byte) bool {
	const latin1Letters = 0xc0
	first, size := utf8.DecodeRune(text)
	return unicode.IsLetter(first) || first == utf8.RuneError && size == 1 && text[0] >= latin1Letters
}

func (r *reading) keyRecurs(first *dialect.Row, below []sampleRow) bool {
	return len(r.keys) > 0 && slices.ContainsFunc(below, func(record sampleRow) bool {
		return !slices.ContainsFunc(r.keys, func(column int) bool { return !bytes.Equal(record.Cell(column), first.Cells[column]) })
	})
}

func filledCells(r *dialect.Row) (n int) {
	for _, text := range r.Cells {
		if !cell.IsBlank(text) {
			n++
		}
	}
	return n
}

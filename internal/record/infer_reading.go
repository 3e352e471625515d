package record

import (
	"bytes"
	"slices"
)

// fewestRows is what inference needs to see: a title, a header and a record.
const fewestRows = 3

// reading is the layout that a sample has if it is read by one dialect, and how well that works.
type reading struct {
	Layout
	err error

	total       int // rows that are not blank
	split       int // of them, those with several fields
	splitFilled int // and with something after the first
	numbered    int // records with a number, and no text, in their value columns
	commaValues int // of them, those with a comma in the first value
	namesFound  int
	showsQuotes bool
	headerText  []byte
	firstSplit  *sampleRow
}

type sampleRow struct {
	row
	line int
}

func sampleRows(sample []byte, whole bool, dialect Dialect) (rows []sampleRow) {
	s := newSplitter(dialect, MaxColumn+1)
	for at, line := 0, 0; at < len(sample) && (at < SampleBytes || len(rows) < fewestRows); at, line = at+s.size, line+s.lines {
		if s.split(sample[at:]); !whole && at+len(s.text) == len(sample) {
			break
		}
		if !s.blank() {
			kept := s.row
			kept.cells, kept.quoted = slices.Clone(s.cells), slices.Clone(s.quoted)
			rows, s.unescaped = append(rows, sampleRow{kept, line}), nil
		}
	}
	return rows
}

func newReading(sample []byte, whole bool, dialect Dialect, o *Options) *reading {
	r := &reading{Layout: Layout{Dialect: dialect, Numbers: newNumbers(o), Ragged: o.Ragged, Names: o.Names, Skip: max(o.Skip, 0)}}
	rows := sampleRows(sample, whole, dialect)
	r.countRows(rows)
	if len(rows) == 0 {
		r.Header = o.Header == On
		return r
	}
	records, err := r.findHeader(rows, o)
	if r.err = err; err != nil {
		return r
	}
	if !r.Header && r.kindOfRecord(&rows[0].row) == text {
		r.oddFirstLine = rows[0].line + 1
	}
	records = slices.DeleteFunc(slices.Clone(records), func(record sampleRow) bool { return r.isHeader(&record.row) })
	r.countRecords(records)
	r.guessed = o.Delimiter == "" && r.Delimiter != "\t" && len(r.Names) == 0 && len(o.Values) == 0 && !o.Ragged
	r.Width = r.inferWidth(records, o)
	if o.Decimal == 0 && !o.inTask {
		r.inferMark(r.numericCells(records))
	}
	r.wary = r.Decimal == 0 && r.Delimiter == ";"
	return r
}

func (r *reading) countRows(rows []sampleRow) {
	r.total = len(rows)
	for _, row := range rows {
		if row.count > 1 {
			r.split++
			if r.firstSplit == nil {
				first := row
				r.firstSplit = &first
			}
		}
		if row.filled > 1 {
			r.splitFilled++
		}
	}
}

func (r *reading) countRecords(records []sampleRow) {
	for i := range records {
		record := &records[i].row
		if r.kindOfRecord(record) == number {
			r.numbered++
			if bytes.IndexByte(record.cells[r.Values[0]], ',') >= 0 {
				r.commaValues++
			}
		}
		r.showsQuotes = r.showsQuotes || record.flaw == sound &&
			slices.ContainsFunc(record.quoted, func(column int) bool { return slices.Contains(r.numeric, column) })
	}
}

// kindOfRecord is text for a row that cannot be a good record, and missing for one that holds no number.
func (l *Layout) kindOfRecord(r *row) (worst kind) {
	if r.flaw != sound || r.count < l.needed {
		return text
	}
	for _, column := range l.numeric {
		worst = max(worst, l.kindOf(r.cells[column]))
	}
	return worst
}

// inferWidth takes the width of the first record that is otherwise good.
func (r *reading) inferWidth(records []sampleRow, o *Options) Width {
	switch {
	case o.Width.Fields > 0:
		return o.Width
	case r.guessed:
		return Width{r.needed, r.needed}
	}
	for i := range records {
		record := &records[i].row
		matchesNames := len(r.Names) == 0 || record.count >= r.namedWidth() && record.filled <= len(r.Names)
		if r.kindOfRecord(record) != text && (matchesNames || r.Ragged) {
			return Width{max(record.filled, r.needed), record.count}
		}
	}
	// No record in the sample is good, but those after it may be.
	fields := max(len(r.Names), r.needed)
	if len(r.Names) == 0 && len(records) > 0 {
		fields = max(fields, records[0].count)
	}
	return Width{fields, fields}
}

func (r *reading) numericCells(records []sampleRow) func(yield func([]byte) bool) {
	return func(yield func([]byte) bool) {
		for i := range records {
			for _, column := range r.numeric {
				if !yield(records[i].cell(column)) {
					return
				}
			}
		}
	}
}

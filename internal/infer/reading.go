package infer

import (
	"bytes"
	"slices"

	"keystat/internal/block"
	"keystat/internal/cell"
	"keystat/internal/dialect"
)

// fewestRows is what inference needs to see: a title, a header and a record.
const fewestRows = 3

// reading is the layout that a sample has if it is read by one dialect, and how well that works.
type reading struct {
	Layout
	err          error
	keys         []int
	defaultValue bool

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
	dialect.Row
	line int
}

func sampleRows(sample []byte, whole bool, d dialect.Dialect) (rows []sampleRow) {
	s := dialect.NewSplitter(d, block.MaxColumn+1)
	for at, line := 0, 0; at < len(sample) && (at < SampleBytes || len(rows) < fewestRows); at, line = at+s.Size, line+s.Lines {
		if s.Split(sample[at:]); !whole && at+len(s.Text) == len(sample) {
			break
		}
		if !s.IsBlank() {
			kept := s.Row
			kept.Cells, kept.Quoted = slices.Clone(s.Cells), slices.Clone(s.Quoted)
			rows = append(rows, sampleRow{kept, line})
			s = &dialect.Splitter{Row: dialect.Row{Size: s.Size, Lines: s.Lines}}
			s.Reset(d, block.MaxColumn+1)
		}
	}
	return rows
}

func newReading(sample []byte, whole bool, d dialect.Dialect, o *question) *reading {
	r := &reading{Layout: Layout{Table: dialect.Table{Dialect: d, Numbers: cell.NewNumbers(o.Numbers), Ragged: o.Ragged, Names: o.Names}, Skip: max(o.Skip, 0)}}
	rows := sampleRows(sample, whole, d)
	r.countRows(rows)
	if len(rows) == 0 {
		r.HasHeader, r.Empty = o.Header == On, true
		return r
	}
	records, err := r.findHeader(rows, o)
	if r.err = err; err != nil {
		return r
	}
	if !r.HasHeader && r.kindOfRecord(&rows[0].Row) == cell.Text {
		r.OddLine = rows[0].line + 1
	}
	records = slices.DeleteFunc(slices.Clone(records), func(record sampleRow) bool { return r.IsHeader(&record.Row) })
	r.countRecords(records)
	r.ValueUnclear = o.Delimiter == "" && r.Delimiter != "\t" && len(r.Names) == 0 && r.defaultValue && !o.Ragged
	r.Width = r.inferWidth(records, o)
	if o.Numbers.Decimal == 0 && !o.Pinned {
		inferMark(&r.Numbers, r.numericCells(records))
		r.MarkInferred = true
	}
	r.Numbers.PointMayGroup = r.Numbers.Decimal == 0 && r.Delimiter == ";"
	return r
}

func (r *reading) countRows(rows []sampleRow) {
	r.total = len(rows)
	for _, row := range rows {
		if row.Count > 1 {
			r.split++
			if r.firstSplit == nil {
				first := row
				r.firstSplit = &first
			}
		}
		if row.Filled > 1 {
			r.splitFilled++
		}
	}
}

func (r *reading) countRecords(records []sampleRow) {
	for i := range records {
		record := &records[i].Row
		if r.kindOfRecord(record) == cell.Number {
			r.numbered++
			if bytes.IndexByte(record.Cells[r.Numeric[0]], ',') >= 0 {
				r.commaValues++
			}
		}
		r.showsQuotes = r.showsQuotes || record.Flaw == dialect.NoFlaw &&
			slices.ContainsFunc(record.Quoted, func(column int) bool { return slices.Contains(r.Numeric, column) })
	}
}

// kindOfRecord is text for a row that cannot be a good record, and missing for one that holds no number.
func (l *Layout) kindOfRecord(r *dialect.Row) (worst cell.Kind) {
	if r.Flaw != dialect.NoFlaw || r.Count < l.Needed {
		return cell.Text
	}
	for _, column := range l.Numeric {
		worst = max(worst, l.Numbers.KindOf(r.Cells[column]))
	}
	return worst
}

// inferWidth takes the width of the first record that is otherwise good.
func (r *reading) inferWidth(records []sampleRow, o *question) Width {
	switch {
	case o.Width.Fields > 0:
		return o.Width
	case r.ValueUnclear:
		return Width{Least: r.Needed, Fields: r.Needed}
	}
	for i := range records {
		record := &records[i].Row
		matchesNames := len(r.Names) == 0 || record.Count >= r.NamedWidth() && record.Filled <= len(r.Names)
		if r.kindOfRecord(record) != cell.Text && (matchesNames || r.Ragged) {
			return Width{Least: max(record.Filled, r.Needed), Fields: record.Count}
		}
	}
	// No record in the sample is good, but those after it may be.
	fields := max(len(r.Names), r.Needed)
	if len(r.Names) == 0 && len(records) > 0 {
		fields = max(fields, records[0].Count)
	}
	return Width{Least: fields, Fields: fields}
}

func (r *reading) numericCells(records []sampleRow) func(yield func([]byte) bool) {
	return func(yield func([]byte) bool) {
		for i := range records {
			for _, column := range r.Numeric {
				if !yield(records[i].Cell(column)) {
					return
				}
			}
		}
	}
}

package record

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"keystat/internal/decimal"
	"keystat/internal/fault"
)

// flaw is what makes a record bad.
type flaw uint8

const (
	sound flaw = iota
	tooLong
	keyTooLong
	unclosedQuote
	textAfterQuote
	wrongWidth
	badValue
	negativeWeight
	otherHeader
)

// problem is a flaw and its place. It is put into words only if it is shown.
type problem struct {
	flaw   flaw
	column int
	cause  error
}

// skippable is false for a limit, and wherever other records would be lost or misread with this one.
func (p problem) skippable(r *row) bool {
	switch p.flaw {
	case badValue:
		return errors.Is(p.cause, decimal.ErrSyntax)
	case textAfterQuote:
		return r.lines == 1
	}
	return p.flaw == wrongWidth || p.flaw == negativeWeight
}

// explain names a problem's cause and the flag that helps. The ending is added if the record could be skipped.
func (l *Layout) explain(r *row, p problem, ending string) error {
	if !p.skippable(r) {
		ending = ""
	}
	record := fault.Excerpt(r.text)
	switch p.flaw {
	case tooLong:
		if r.lines > 1 {
			ending = "; if a quote in it is never closed, --quotes off reads quotes as text"
		}
		return fault.Limit.Errorf("the record %s is longer than the limit of %d MiB%s", record, MaxRecordBytes>>20, ending)
	case keyTooLong:
		return fault.Limit.Errorf("the key of %s is longer than a partial can hold", record)
	case unclosedQuote:
		if l.oneLine {
			ending = " on its line, as it must be under Hadoop"
		}
		return fault.BadRecord.Errorf("a quote in %s is never closed%s; --quotes off reads quotes as text", record, ending)
	case textAfterQuote:
		return fault.BadRecord.Errorf("text follows a closing quote in %s; --quotes off reads quotes as text%s", record, ending)
	case otherHeader:
		return fault.BadRecord.Errorf("the header %s has its columns in another order; pass the files separately, and choose columns by name", record)
	case wrongWidth:
		return fault.BadRecord.Errorf("%s %s%s", record, l.explainWidth(r), ending)
	}
	cell := fmt.Sprintf("%s: %s", l.describeColumn(p.column), fault.Excerpt(r.cells[p.column]))
	switch {
	case p.flaw == negativeWeight:
		return fault.BadRecord.Errorf("%s is negative, which a weight must not be%s", cell, ending)
	case !errors.Is(p.cause, decimal.ErrSyntax):
		return fault.Limit.Errorf("%s %w, which is the limit", cell, p.cause)
	}
	return fault.BadRecord.Errorf("%s %s%s", cell, l.explainValue(trim(r.cells[p.column])), ending)
}

func (l *Layout) describeColumn(column int) string {
	if column < len(l.Names) {
		return fmt.Sprintf("column %d (%s)", column+1, fault.Excerpt(l.Names[column]))
	}
	return fmt.Sprintf("column %d", column+1)
}

const notText = "is not plain text: an archive needs its extension (.gz, .zst, .bz2), UTF-16 its byte-order mark, and a workbook saving as CSV"

func (l *Layout) explainWidth(r *row) string {
	has := fmt.Sprintf("has %d fields", r.count)
	switch {
	case bytes.IndexByte(r.text, 0) >= 0:
		return notText
	case !l.Quotes && slices.ContainsFunc(r.cells, func(cell []byte) bool { return hasPrefix(cell, `"`) }):
		return fmt.Sprintf("has %d field(s), not %d; --quotes on reads quoted fields, and --ragged lets records differ", r.count, l.Fields)
	case r.count == 1 && l.needed > 1:
		return fmt.Sprintf("has 1 field, but column %d is needed; check --delimiter, or say --no-key for a sole column", l.needed)
	case r.count < l.needed:
		return fmt.Sprintf("%s, but column %d is needed, even under --ragged; check --delimiter, --key and --value", has, l.needed)
	case l.guessed:
		return has + " and there is no header, so the value is unclear; choose it with --value, or quote fields that hold the delimiter"
	case len(l.Names) > 0 && (r.filled > len(l.Names) || l.Fields == len(l.Names)):
		has = fmt.Sprintf("%s, but the header has %d", has, len(l.Names))
	default:
		has = fmt.Sprintf("%s, but the first record has %d", has, l.Fields)
	}
	return has + ", so its columns may be shifted; --ragged allows that"
}

func (l *Layout) explainValue(cell []byte) string {
	point, comma := readsWith(cell, '.'), readsWith(cell, ',')
	switch {
	case point && comma:
		return "is ambiguous: its mark may start the decimals or group thousands; say --decimal point or --decimal comma"
	case point:
		return "is not a number as this file is read; --decimal point would read it"
	case comma:
		return "is not a number as this file is read; --decimal comma would read it"
	case bytes.IndexByte(cell, 0) >= 0:
		return notText
	}
	return "is not a number; check --value, or mark it as missing with --na"
}

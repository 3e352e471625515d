// Package infer finds the layout of delimited text from the start of a file.
package infer

import (
	"bytes"
	"errors"
	"slices"

	"keystat/internal/dialect"
	"keystat/internal/fault"
	"keystat/internal/format"
)

// SampleBytes is how much of a file its layout is inferred from.
const SampleBytes = format.HeadBytes

// ErrShortSample asks for a longer sample, because the records are very long.
var ErrShortSample = errors.New("the sample holds too few records")

// delimiters lists the candidates, each ahead of those that its fields often hold.
var delimiters = []string{"\t", ";", "|", ",", Blanks}

// LineError is an error about one line of a sample, counted from 0.
type LineError struct {
	error
	Line int
}

func (e LineError) Unwrap() error { return e.error }

// Infer settles what the options leave open, from the start of a file, after
// any lines that they skip. Whole says that the sample is all of the file.
// Only for a sample without records are the layout's columns left unset.
func Infer(sample []byte, whole bool, options Options, request format.Request) (Layout, error) {
	o := question{options, request}
	if o.Pinned && o.Delimiter == "" {
		o.Delimiter = "\t"
	}
	candidates := delimiters
	if o.Delimiter != "" {
		candidates = []string{o.Delimiter}
	}
	var readings []*reading
	for _, delimiter := range candidates {
		r := readBy(sample, whole, delimiter, &o)
		readings = append(readings, r)
		if r.Delimiter == "\t" && r.tabular() {
			break
		}
	}
	chosen := choose(readings, &o)
	if !whole && chosen.total < fewestRows {
		return Layout{}, ErrShortSample
	}
	if chosen.err != nil {
		return Layout{}, chosen.err
	}
	return chosen.Layout, checkUnambiguous(chosen, readings, &o)
}

// tabular reports whether a reading by tabs is so plainly right that no other need be tried.
func (r *reading) tabular() bool { return r.err == nil && r.numbered > 0 && r.split*2 >= r.total }

// readBy reads a sample by one delimiter. Where quotes are not usual, a quoted header or value must show them.
func readBy(sample []byte, whole bool, delimiter string, o *question) *reading {
	d := dialect.Dialect{Delimiter: delimiter, Backslash: o.Escape == On, Comment: o.Comment, OneLine: o.OneLine}
	d.Quotes = o.Quotes == On || o.Quotes != Off && dialect.QuotedByDefault(delimiter)
	withQuotes := d
	withQuotes.Quotes = true
	if !d.Quotes && o.Quotes != Off && !o.Pinned && bytes.IndexByte(sample, '"') >= 0 {
		if quoted := newReading(sample, whole, withQuotes, o); quoted.showsQuotes {
			return quoted
		}
	}
	return newReading(sample, whole, d, o)
}

// choose takes the first delimiter that cuts most rows, even if its values are
// bad: read by commas, "a;1,234" would give a wrong number without complaint.
func choose(readings []*reading, o *question) *reading {
	if o.NamesNeedHeader() {
		best := slices.MaxFunc(readings, func(a, b *reading) int { return a.namesFound - b.namesFound })
		widest := slices.MaxFunc(readings, func(a, b *reading) int { return a.split - b.split })
		switch {
		case best.namesFound == 0:
		case best.numbered == 0 && best.Delimiter == Blanks && widest.split > best.split:
			return widest // the name was only one word of a column's
		default:
			return best
		}
	}
	mostNumbered := slices.MaxFunc(readings, func(a, b *reading) int { return a.numbered - b.numbered }).numbered
	for i, r := range readings {
		cutsMost := r.splitFilled*2 >= r.total || r.Delimiter == "\t" && r.split*2 >= r.total
		if r.numbered > 0 && r.numbered == mostNumbered || cutsMost && !r.yieldsTo(readings[i+1:]) {
			return r
		}
	}
	if i := slices.IndexFunc(readings, func(r *reading) bool { return r.split*2 >= r.total }); i >= 0 {
		return readings[i]
	}
	return readings[0]
}

// yieldsTo reports whether another delimiter finds a header and numbers where this one is only part of the keys.
func (r *reading) yieldsTo(others []*reading) bool {
	return r.numbered == 0 && slices.ContainsFunc(others, func(other *reading) bool {
		return other.HasHeader && other.numbered > 0 && !bytes.Contains(other.headerText, []byte(r.Delimiter))
	})
}

// checkUnambiguous refuses a headless file whose lines read well in two ways.
func checkUnambiguous(chosen *reading, readings []*reading, o *question) error {
	if chosen.HasHeader || chosen.numbered == 0 {
		return nil
	}
	for _, other := range readings {
		switch {
		case other.numbered == 0 || other == chosen:
		case chosen.split == 0 && o.Numbers.Decimal == 0 && other.firstSplit != nil:
			return LineError{fault.BadRecord.Errorf("%s is ambiguous: it may be one number (say --decimal) or several columns (say --delimiter)",
				fault.Excerpt(other.firstSplit.Text)), other.firstSplit.line}
		case chosen.Delimiter == "," && other.Delimiter == Blanks && other.commaValues >= chosen.numbered && o.Numbers.Decimal != '.':
			return LineError{fault.BadRecord.Errorf("%s is ambiguous: its comma may end the key (say --delimiter comma) or be part of the value (say --delimiter space)",
				fault.Excerpt(chosen.firstSplit.Text)), chosen.firstSplit.line}
		}
	}
	return nil
}

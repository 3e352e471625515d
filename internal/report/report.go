// Package report prints results as tsv, csv, jsonl or a table for a terminal.
package report

import (
	"io"

	"keystat/internal/decimal"
	"keystat/internal/summary"
)

// Shortest is the precision that prints each statistic in its own spelling.
const Shortest = -1

// Options say what a report holds and how it looks.
type Options struct {
	Format     Format
	Header     bool // in a format that has none of its own
	Keys       []Column
	Values     []Column
	Statistics []summary.Statistic
	Precision  int
	Notation   decimal.Notation
}

// Format is a way to lay out rows.
type Format struct {
	Name string
	// Splittable says that Hadoop's parts of this format are well formed.
	Splittable bool

	separator    byte
	undefined    string
	alwaysHeader bool
	appendText   func(dst, text []byte) []byte
	// members turns labels into what stands before each cell, if the format names its cells.
	members func(labels []string) []string
	// align rewrites all rows at once, if the format needs that.
	align func(out io.Writer, rows func() io.Reader, keys int) error
}

// Formats lists the formats, the default first.
var Formats = []Format{
	{Name: "tsv", Splittable: true, separator: '\t', undefined: "NaN", appendText: appendTSV},
	{Name: "csv", separator: ',', undefined: "NaN", alwaysHeader: true, appendText: appendCSV},
	{Name: "jsonl", Splittable: true, separator: ',', undefined: "null", appendText: appendJSON, members: jsonMembers},
	{Name: "table", separator: '\t', undefined: "NaN", alwaysHeader: true, appendText: appendVisible, align: alignTable},
}

// Report renders the rows of one job. Its methods may run in parallel.
type Report struct {
	Options
	labels  []string
	members []string
}

// New returns a report for partials with these numbers of key and value columns.
func New(options Options, keys, values int) *Report {
	options.Keys, options.Values = numbered(options.Keys, keys), numbered(options.Values, values)
	r := &Report{Options: options, labels: labels(options)}
	if r.Format.members != nil {
		r.members = r.Format.members(r.labels)
	}
	return r
}

// AppendHeader adds the line of labels, if the report has one.
func (r *Report) AppendHeader(dst []byte) []byte {
	if r.members != nil || !r.Header && !r.Format.alwaysHeader {
		return dst
	}
	for i, label := range r.labels {
		dst = r.Format.appendText(r.startCell(dst, i), []byte(label))
	}
	return append(dst, '\n')
}

// AppendRow adds one key's line.
func (r *Report) AppendRow(dst []byte, key [][]byte, columns []*summary.Column, id uint32) []byte {
	for i, column := range key {
		dst = r.Format.appendText(r.startCell(dst, i), column)
	}
	cell := len(key)
	for _, column := range columns {
		for j := range r.Statistics {
			dst = r.appendResult(r.startCell(dst, cell), &r.Statistics[j], column, id)
			cell++
		}
	}
	if r.members != nil {
		dst = r.endObject(dst, key)
	}
	return append(dst, '\n')
}

func (r *Report) startCell(dst []byte, cell int) []byte {
	switch {
	case r.members != nil:
		return append(dst, r.members[cell]...)
	case cell > 0:
		return append(dst, r.Format.separator)
	}
	return dst
}

func (r *Report) appendResult(dst []byte, statistic *summary.Statistic, column *summary.Column, id uint32) []byte {
	switch result := statistic.Of(column, id); {
	case !result.Defined():
		return append(dst, r.Format.undefined...)
	case r.Precision != Shortest && statistic.Spelling != summary.Whole:
		return result.AppendFixed(dst, r.Precision)
	case statistic.Spelling == summary.Double:
		return result.AppendDouble(dst, r.Notation)
	default:
		return result.AppendExact(dst)
	}
}

// Aligned reports whether all lines must be held and then passed to Align.
func (r *Report) Aligned() bool { return r.Format.align != nil }

// Align prints the held lines of an aligned format. Each call of lines reads them from the start.
func (r *Report) Align(out io.Writer, lines func() io.Reader) error {
	return r.Format.align(out, lines, len(r.Keys))
}

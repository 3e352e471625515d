package record

import (
	"bytes"
	"slices"
)

// Layout is all that is needed to read a file.
type Layout struct {
	Dialect
	Numbers
	Width
	Ragged bool

	Skip   int // lines above the header or the first record
	Header bool
	Names  []string

	// Columns count from 0. There are no Keys under --no-key.
	Keys, Values, Weight []int

	// What follows from the columns.
	numeric []int // Values, then Weight
	needed  int   // fields up to the last column in use

	// What messages need.
	guessed      bool // the delimiter was, and nothing confirms what the columns are
	oddFirstLine int  // where the first row stands, if it is neither a header nor like a record
}

// Width is the number of fields in the first record, without and with its trailing empty ones.
type Width struct{ Least, Fields int }

func (l *Layout) setColumns(keys, values, weight []int) {
	l.Keys, l.Values, l.Weight = keys, values, weight
	l.numeric = slices.Concat(values, weight)
	l.needed = slices.Max(l.columns()) + 1
}

// columns returns all columns in use.
func (l *Layout) columns() []int { return slices.Concat(l.Keys, l.numeric) }

// namedWidth is the number of names, trailing empty ones aside.
func (l *Layout) namedWidth() int {
	n := len(l.Names)
	for n > 0 && isBlank([]byte(l.Names[n-1])) {
		n--
	}
	return n
}

// fits reports whether a record's columns stand where the first record's do.
func (l *Layout) fits(r *row) bool {
	switch {
	case r.count < l.needed:
		return false
	case l.Ragged:
		return true
	case len(l.Names) > 0 && r.filled > len(l.Names):
		return false
	case r.count == l.Fields || r.count == len(l.Names) || r.count == l.namedWidth():
		return true
	case r.count > l.Fields:
		return r.filled <= l.Fields && !l.mayBeShifted(r)
	}
	return r.count >= l.Least && (r.filled == r.count || r.count == l.needed)
}

// mayBeShifted reports whether a record with surplus empty fields could have
// had its last column in use pushed one place on by a stray delimiter.
func (l *Layout) mayBeShifted(r *row) bool {
	next := r.cells[l.needed]
	return !isBlank(next) && (!slices.Contains(l.numeric, l.needed-1) || l.kindOf(next) != text)
}

// isHeader reports whether a row holds the names, in any letter case.
func (l *Layout) isHeader(r *row) bool {
	if len(l.Names) == 0 || r.filled > len(l.Names) || !sameName(r.cells[0], l.Names[0]) {
		return false
	}
	for i, name := range l.Names {
		if !sameName(r.cell(i), name) {
			return false
		}
	}
	return true
}

// isOtherHeader reports whether a row names a column in use, but in another place.
func (l *Layout) isOtherHeader(cells [][]byte) bool {
	moved := false
	for _, column := range l.columns() {
		if column >= len(l.Names) {
			return false
		}
		holdsName := func(cell []byte) bool { return sameName(cell, l.Names[column]) }
		if !slices.ContainsFunc(cells, holdsName) {
			return false
		}
		moved = moved || column >= len(cells) || !holdsName(cells[column])
	}
	return moved
}

// sameName ignores letter case and outer spaces.
func sameName(cell []byte, name string) bool {
	a, b := trim(cell), trim([]byte(name))
	// EqualFold alone takes all bytes that are not UTF-8 for the same letter.
	return bytes.EqualFold(a, b) && slices.Equal(strayBytes(a), strayBytes(b))
}

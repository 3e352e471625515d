package record

import (
	"bytes"
	"errors"
	"slices"

	"keystat/internal/decimal"
)

// Numbers says how values are spelled.
type Numbers struct {
	Decimal   byte // the decimal mark, or 0 if nothing shows it: it is then a point
	Thousands bool // the other mark groups thousands

	// wary says that a point may well group thousands, so that 1.234 is ambiguous.
	wary           bool
	missingTexts   [][]byte
	missingNumbers []decimal.Decimal
}

var (
	usuallyMissing = bytes.Split([]byte(` NA N/A #N/A NULL None NaN \N`), []byte(" "))
	// groupers may group thousands in any file, since none of them is ever a decimal mark.
	groupers = []string{" ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"}
)

func newNumbers(o *Options) Numbers {
	n := Numbers{Decimal: o.Decimal, Thousands: o.Decimal != 0 && o.Thousands != Off}
	for _, marker := range o.Missing {
		text := trim([]byte(marker))
		if number, err := decimal.Parse(text, '.'); err == nil {
			n.missingNumbers = append(n.missingNumbers, number)
		} else {
			n.missingTexts = append(n.missingTexts, text)
		}
	}
	return n
}

func (n *Numbers) mark() byte {
	if n.Decimal == 0 {
		return '.'
	}
	return n.Decimal
}

func otherMark(mark byte) byte { return '.' + ',' - mark }

// read is the general path from a cell to a value.
func (n *Numbers) read(cell []byte) (value decimal.Decimal, present bool, err error) {
	cell = trim(cell)
	if isMarker(cell, n.missingTexts) {
		return value, false, nil
	}
	value, err = parseGrouped(cell, n.mark(), n.Thousands)
	switch {
	case err != nil && isMarker(cell, usuallyMissing):
		return value, false, nil
	case err != nil:
		return value, false, err
	case n.wary && bytes.IndexByte(cell, '.') >= 0 && readsWith(cell, ','):
		return value, false, decimal.ErrSyntax
	}
	return value, !slices.ContainsFunc(n.missingNumbers, func(m decimal.Decimal) bool { return m.Cmp(value) == 0 }), nil
}

func isMarker(cell []byte, markers [][]byte) bool {
	return slices.ContainsFunc(markers, func(marker []byte) bool { return bytes.EqualFold(cell, marker) })
}

// parseGrouped reads a number whose thousands may be grouped.
func parseGrouped(cell []byte, mark byte, byOtherMark bool) (decimal.Decimal, error) {
	value, err := decimal.Parse(cell, mark)
	if !errors.Is(err, decimal.ErrSyntax) {
		return value, err
	}
	rest := bytes.TrimLeft(cell, "+-")
	lead := countDigits(rest)
	if lead < 1 || lead > 3 || rest[0] == '0' || lead == len(rest) {
		return value, err
	}
	rest = rest[lead:]
	var grouper []byte
	if i := slices.IndexFunc(groupers, func(g string) bool { return hasPrefix(rest, g) }); i >= 0 {
		grouper = rest[:len(groupers[i])]
	} else if byOtherMark && rest[0] == otherMark(mark) {
		grouper = rest[:1]
	} else {
		return value, err
	}
	var buffer [64]byte
	plain := append(buffer[:0], cell[:len(cell)-len(rest)]...)
	for bytes.HasPrefix(rest, grouper) && countDigits(rest[len(grouper):]) == 3 {
		plain, rest = append(plain, rest[len(grouper):][:3]...), rest[len(grouper)+3:]
	}
	if len(rest) > 0 && (rest[0] != mark || countDigits(rest[1:]) != len(rest)-1) {
		return value, err
	}
	return decimal.Parse(append(plain, rest...), mark)
}

func countDigits(text []byte) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// readsWith reports whether a trimmed cell is a number under --decimal with this mark.
func readsWith(cell []byte, mark byte) bool {
	_, err := parseGrouped(cell, mark, true)
	return !errors.Is(err, decimal.ErrSyntax)
}

// kind is what a cell looks like, before the decimal mark is known.
type kind int

const (
	missing kind = iota
	number
	text
)

func (n *Numbers) kindOf(cell []byte) kind {
	switch cell = trim(cell); {
	case isMarker(cell, n.missingTexts):
		return missing
	case readsWith(cell, n.mark()) || n.Decimal == 0 && readsWith(cell, ','):
		return number
	case isMarker(cell, usuallyMissing):
		return missing
	}
	return text
}

// inferMark lets each cell that only one decimal mark explains vote for it.
func (n *Numbers) inferMark(cells func(yield func([]byte) bool)) {
	var votes [256]int
	var showsBoth [256]bool
	for cell := range cells {
		cell = trim(cell)
		for _, mark := range []byte{'.', ','} {
			if bytes.IndexByte(cell, mark) < 0 || readsWith(cell, otherMark(mark)) || !readsWith(cell, mark) || isMarker(cell, n.missingTexts) {
				continue
			}
			if votes[mark]++; votes[mark] > votes[otherMark(mark)] {
				n.Decimal = mark
			}
			showsBoth[mark] = showsBoth[mark] || bytes.IndexByte(cell, otherMark(mark)) >= 0
		}
	}
	n.Thousands = showsBoth[n.Decimal]
}

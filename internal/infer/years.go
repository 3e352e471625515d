package infer

import (
	"slices"
	"strconv"

	"keystat/internal/cell"
)

// checkYears refuses a first record that could as well be a header of years.
func (r *reading) checkYears() error {
	if !r.q.leavesOpen(r.q.Header) || len(r.Names) > 0 || len(r.rows) < 2 || !r.startsWithYears() {
		return nil
	}
	return ambiguous(&r.rows[0], "its years may name the columns (say --header) or be values (say --no-header)")
}

// startsWithYears reports whether all numbers of the first row are years, above numbers that are not.
func (r *reading) startsWithYears() bool {
	first, below := &r.rows[0], r.rows[1:]
	var years []int
	lastColumn, aboveOthers := 0, false
	for index, text := range first.Cells {
		if !r.isNumber(text) {
			continue
		}
		cells := r.firstCells(below, index)
		if !isYear(text) || mostCells(cells, isYear) && (len(cells) > 2 || !slices.ContainsFunc(cells, isNoYear)) {
			return false
		}
		years, lastColumn = append(years, fourDigits(text)), index
		aboveOthers = aboveOthers || slices.ContainsFunc(cells, r.isNumber)
	}
	if !aboveOthers || anyCellRecurs(first, withoutRepeats(below, first.Strings())) {
		return false
	}
	if len(years) == 1 {
		return r.isLoneYear(years[0], lastColumn)
	}
	return isSeries(years)
}

// isLoneYear asks more of a single year, since a first value such as 2000 is nothing strange.
// It must be a likely one, stand beside a name, and be the only whole number of its size.
func (r *reading) isLoneYear(year, index int) bool {
	const latest = 2039
	hasFourDigits := func(record *row) bool {
		number := fourDigits(record.Cell(index))
		return 1000 <= number && number <= 9999 && number != year
	}
	return year%100 != 0 && year <= latest && len(r.rows) > 2 &&
		slices.ContainsFunc(r.rows[0].Cells, r.isName) && find(r.rows[1:], hasFourDigits) < 0
}

// isSeries reports whether years rise or fall, and are not all the same.
func isSeries(years []int) bool {
	falling := func(a, b int) int { return b - a }
	return (slices.IsSorted(years) || slices.IsSortedFunc(years, falling)) && years[0] != years[len(years)-1]
}

func isYear(text []byte) bool {
	year := fourDigits(text)
	return 1900 <= year && year <= 2100
}

func isNoYear(text []byte) bool { return !isYear(text) }

// fourDigits returns the number that a cell of four digits spells, or else 0.
func fourDigits(text []byte) int {
	text = cell.Trim(text)
	if len(text) != 4 || slices.ContainsFunc(text, func(b byte) bool { return !isDigit(b) }) {
		return 0
	}
	number, _ := strconv.Atoi(string(text))
	return number
}

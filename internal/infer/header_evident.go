package infer

import (
	"bytes"
	"slices"

	"keystat/internal/cell"
)

// evidentHeader finds a header that no flag promises.
func (r *reading) evidentHeader() int {
	if len(r.values) > 0 {
		return r.headerAboveValues()
	}
	return r.headerAboveFigures()
}

// headerAboveValues finds a row with names where the job's values stand. A bad first record must not pass for one.
func (r *reading) headerAboveValues() int {
	widestTitle, aboveBadRecord := 0, noHeader
	for i := range r.candidates() {
		candidate := &r.rows[i]
		if r.kindOf(candidate, r.values) == cell.Number {
			break
		}
		if candidate.filledCells() > widestTitle && r.namesValues(candidate) {
			below := withoutRepeats(r.rows[i+1:], candidate.Strings())
			switch {
			case find(below, r.isLikeRecord) < 0 || r.keyRecurs(candidate, below):
			case r.isLikeRecord(&below[0]):
				return i
			case !r.namesValues(&below[0]) || r.keyRecurs(&below[0], below[1:]):
				aboveBadRecord = i // unless a better header follows
			}
		}
		widestTitle = max(widestTitle, candidate.filledCells())
	}
	return aboveBadRecord
}

func (r *reading) namesValues(header *row) bool {
	return r.kindOf(header, nil) != cell.Text && !slices.ContainsFunc(r.values, func(c column) bool {
		text := header.Cells[c.index]
		return !r.isName(text) || r.kindIn(c, text) != cell.Text
	})
}

func (r *reading) keyRecurs(first *row, below []row) bool {
	hasSameKey := func(record *row) bool {
		return !slices.ContainsFunc(r.Keys, func(key int) bool { return !bytes.Equal(record.Cell(key), first.Cell(key)) })
	}
	return len(r.Keys) > 0 && find(below, hasSameKey) >= 0
}

// headerAboveFigures is for a job that reads no value in every record. Any column
// may then show a header, by a name above figures, or a record, by a figure above more.
func (r *reading) headerAboveFigures() int {
	width := usualWidth(r.rows)
	widestTitle := 0
	for i := range min(len(r.candidates()), mostTitles) {
		candidate := &r.rows[i]
		below := withoutRepeats(r.rows[i+1:], candidate.Strings())
		names, figures := r.aboveFigures(candidate, below)
		wideEnough := candidate.Count >= width || len(below) > 0 && below[0].Count == width && candidate.Count >= below[0].Filled
		switch {
		case !wideEnough || candidate.filledCells() <= widestTitle:
		case figures > 0 || names > 0 && r.keyRecurs(candidate, below):
			r.MayHaveHeader = i == 0 && names > 0
			return noHeader
		case names > 0 && !r.isBetterHeader(below, candidate):
			return i
		}
		if figures > 0 && wideEnough {
			break
		}
		widestTitle = max(widestTitle, candidate.filledCells())
	}
	r.MayHaveHeader = r.couldBeHeader(&r.rows[0], withoutRepeats(r.rows[1:], r.rows[0].Strings()))
	return noHeader
}

// isBetterHeader reports whether the first of some rows has more names than the row above them.
func (r *reading) isBetterHeader(rows []row, above *row) bool {
	names, figures := r.aboveFigures(&rows[0], rows[1:])
	return names > 0 && figures == 0 && rows[0].filledCells() > above.filledCells()
}

// aboveFigures counts the names and the figures that a row has in the columns that hold figures below it.
func (r *reading) aboveFigures(first *row, below []row) (names, figures int) {
	for index, text := range first.Cells {
		cells := r.firstCells(below, index)
		isGuarded := slices.ContainsFunc(r.numbers, func(c column) bool { return c.index == index })
		switch {
		case !mostCells(cells, isFigure) && !(isGuarded && slices.ContainsFunc(cells, r.isNumber)):
		case isFigure(text):
			figures++
		// Codes such as a3f and 3fa are alike, though only one starts with a letter.
		case r.isName(text) && (!hasDigit(text) || mostCells(cells, r.isNumber)):
			names++
		}
	}
	return names, figures
}

// firstCells returns the first few cells of a column that are not missing.
func (r *reading) firstCells(rows []row, index int) (cells [][]byte) {
	const enough = 8
	for i := 0; i < len(rows) && len(cells) < enough; i++ {
		if text := rows[i].Cell(index); len(text) > 0 && r.Numbers.KindOf(text) != cell.Missing {
			cells = append(cells, text)
		}
	}
	return cells
}

// mostCells reports whether there are cells, and at least half of them pass a test.
func mostCells(cells [][]byte, test func([]byte) bool) bool {
	passed := 0
	for _, text := range cells {
		if test(text) {
			passed++
		}
	}
	return passed > 0 && 2*passed >= len(cells)
}

func (r *reading) isNumber(text []byte) bool { return r.Numbers.KindOf(text) == cell.Number }

// couldBeHeader reports whether a row has a name, no number, and nothing that recurs in its column.
func (r *reading) couldBeHeader(first *row, below []row) bool {
	return slices.ContainsFunc(first.Cells, r.isName) && !slices.ContainsFunc(first.Cells, r.isNumber) &&
		!anyCellRecurs(first, below)
}

// anyCellRecurs reports whether a cell of a row, other than a blank or a figure, stands again in its column.
func anyCellRecurs(first *row, below []row) bool {
	for index, text := range first.Cells {
		isSame := func(other *row) bool { return bytes.Equal(other.Cell(index), text) }
		if !cell.IsBlank(text) && !isFigure(text) && find(below, isSame) >= 0 {
			return true
		}
	}
	return false
}

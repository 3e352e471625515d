package infer

import (
	"bytes"

	"keystat/internal/cell"
)

// inferMark lets each cell that only one decimal mark explains vote for it.
func inferMark(n *cell.Numbers, cells func(yield func([]byte) bool)) {
	var votes [256]int
	var showsBoth [256]bool
	for text := range cells {
		text = cell.Trim(text)
		for _, mark := range []byte{'.', ','} {
			if bytes.IndexByte(text, mark) < 0 || cell.ReadsWith(text, cell.OtherMark(mark)) || !cell.ReadsWith(text, mark) || n.IsMarker(text) {
				continue
			}
			if votes[mark]++; votes[mark] > votes[cell.OtherMark(mark)] {
				n.Decimal = mark
			}
			showsBoth[mark] = showsBoth[mark] || bytes.IndexByte(text, cell.OtherMark(mark)) >= 0
		}
	}
	n.Thousands = showsBoth[n.Decimal]
}

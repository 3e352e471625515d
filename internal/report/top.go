package report

import (
	"container/heap"
	"slices"

	"keystat/internal/decimal"
)

// Top keeps the rows that rank highest. Rows must be offered in key order.
type Top struct {
	limit   int
	rows    lowestFirst
	offered int64
	bytes   int
}

// Row is a rendered row.
type Row struct {
	Line        []byte
	Approximate bool
}

type rankedRow struct {
	Row
	by    decimal.Real
	order int64
}

// NewTop returns a ranking of at most limit rows.
func NewTop(limit int) *Top { return &Top{limit: limit} }

// Offer considers a row, and renders it only if it ranks.
func (t *Top) Offer(by decimal.Real, render func() Row) {
	const rowBytes = 200
	row := rankedRow{by: by, order: t.offered}
	t.offered++
	if len(t.rows) == t.limit {
		if t.limit == 0 || compareRank(row, t.rows[0]) > 0 {
			return
		}
		t.bytes -= rowBytes + cap(t.rows[0].Line)
		heap.Pop(&t.rows)
	}
	row.Row = render()
	t.bytes += rowBytes + cap(row.Line)
	heap.Push(&t.rows, row)
}

// Bytes returns roughly the memory held.
func (t *Top) Bytes() int { return t.bytes }

// Rows yields the rows, highest first, and ends the ranking.
func (t *Top) Rows(yield func(Row) bool) {
	slices.SortFunc(t.rows, compareRank)
	for _, row := range t.rows {
		if !yield(row.Row) {
			return
		}
	}
}

// compareRank is negative if a is printed before b: by exact value, undefined last, ties by key.
func compareRank(a, b rankedRow) int {
	switch {
	case a.by.Defined() && b.by.Defined():
		if order := b.by.Cmp(a.by); order != 0 {
			return order
		}
	case a.by.Defined():
		return -1
	case b.by.Defined():
		return 1
	}
	return int(a.order - b.order)
}

type lowestFirst []rankedRow

func (h lowestFirst) Len() int           { return len(h) }
func (h lowestFirst) Less(i, j int) bool { return compareRank(h[i], h[j]) > 0 }
func (h lowestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *lowestFirst) Push(row any)      { *h = append(*h, row.(rankedRow)) }

func (h *lowestFirst) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil // the caller has already looked at the row
}

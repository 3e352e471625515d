package summary

import (
	"keystat/internal/decimal"
	"keystat/internal/slab"
)

// extremes is a part that keeps the least or the greatest value.
type extremes struct {
	decimal.Values
	part   Part
	better int // how a value compares to the one it replaces
}

func (e *extremes) add(ids []uint32, values, _ *decimal.Values) {
	slab.Prefetch(e.Words, ids)
	for i, id := range ids {
		if value, best := values.Words[i], e.Words[id]; value.Ordinary() && best.Ordinary() {
			if value.Cmp(best) == e.better {
				e.Words[id] = value
			}
		} else if value, present := values.At(i); present {
			e.offer(id, value)
		}
	}
}

func (e *extremes) offer(id uint32, value decimal.Decimal) {
	if best, present := e.At(int(id)); !present || value.Cmp(best) == e.better {
		e.Set(int(id), value)
	}
}

func (e *extremes) merge(id uint32, s *Summary) { e.offer(id, s.Numbers[e.part]) }

func (e *extremes) load(id uint32, s *Summary) { s.Numbers[e.part], _ = e.At(int(id)) }

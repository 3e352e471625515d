package summary

import "keystat/internal/decimal"

// totals is a part that sums one term for each value.
type totals struct {
	decimal.Sums
	part     Part
	addTerms func(sums *decimal.Sums, ids []uint32, values, weights *decimal.Values)
}

func (t *totals) add(ids []uint32, values, weights *decimal.Values) {
	t.addTerms(&t.Sums, ids, values, weights)
}

func (t *totals) merge(id uint32, s *Summary) { t.Add(id, s.Numbers[t.part], 0) }

func (t *totals) load(id uint32, s *Summary) { s.Numbers[t.part] = t.Total(id) }

func addSquares(sums *decimal.Sums, ids []uint32, values, _ *decimal.Values) {
	sums.AddProducts(ids, values, values)
}

func addWeights(sums *decimal.Sums, ids []uint32, values, weights *decimal.Values) {
	for i, id := range ids {
		_, hasValue := values.At(i)
		if weight, hasWeight := weights.At(i); hasValue && hasWeight {
			sums.Add(id, weight, 1)
		}
	}
}

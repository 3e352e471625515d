package summary

import "keystat/internal/decimal"

// Part is a piece of state that a summary may carry beside its sum and count.
type Part int

// The parts, in the order in which a partial lists them.
const (
	Min Part = iota
	Max
	Squares
	WeightedSum
	Weight
	Quantiles // the one part that is not a single number
)

var partTable = [...]struct {
	name     string
	newState func() partState
}{
	Min:         {"min", func() partState { return &extremes{part: Min, better: -1} }},
	Max:         {"max", func() partState { return &extremes{part: Max, better: 1} }},
	Squares:     {"sq", func() partState { return &totals{part: Squares, addTerms: addSquares} }},
	WeightedSum: {"wsum", func() partState { return &totals{part: WeightedSum, addTerms: (*decimal.Sums).AddProducts} }},
	Weight:      {"w", func() partState { return &totals{part: Weight, addTerms: addWeights} }},
	Quantiles:   {"q", func() partState { return &histograms{} }},
}

// String returns the part's name in a partial.
func (p Part) String() string { return partTable[p].name }

// NeedsValues reports whether the part is undefined for a summary of no values.
func (p Part) NeedsValues() bool { return p == Min || p == Max }

// Parts is a set of parts.
type Parts uint

func partsOf(list ...Part) (set Parts) {
	for _, part := range list {
		set = set.With(part)
	}
	return set
}

// Has reports whether the set holds a part.
func (set Parts) Has(part Part) bool { return set>>part&1 == 1 }

// With returns the set and one more part.
func (set Parts) With(part Part) Parts { return set | 1<<part }

// All yields the parts in order.
func (set Parts) All(yield func(Part) bool) {
	for part := Part(0); set>>part != 0; part++ {
		if set.Has(part) && !yield(part) {
			return
		}
	}
}

// Complete reports whether some list of statistics carries exactly these parts.
func (set Parts) Complete() bool {
	var used Parts
	for _, statistic := range Statistics {
		if statistic.Needs&^set == 0 {
			used |= statistic.Needs
		}
	}
	return used == set
}

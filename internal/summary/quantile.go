package summary

import "keystat/internal/decimal"

// quantile interpolates linearly between the two nearest ranks (R's type 7).
func quantile(s *Summary, percent decimal.Decimal) decimal.Real {
	if s.Count == 0 {
		return decimal.Real{}
	}
	position := decimal.Int(s.Count - 1).Mul(percent).Mul(decimal.New(1, -2))
	rank := position.Floor()
	low, high := s.valueAt(rank), s.valueAt(min(rank+1, s.Count-1))
	return low.Add(high.Sub(low).Mul(position.Sub(decimal.Int(rank)))).Real()
}

// valueAt returns the value that has rank others before it.
func (s *Summary) valueAt(rank int64) decimal.Decimal {
	least, greatest := s.Numbers[Min], s.Numbers[Max]
	switch rank {
	case 0:
		return least
	case s.Count - 1:
		return greatest
	}
	bins := s.Bins
	for rank >= bins[0].Count {
		rank, bins = rank-bins[0].Count, bins[1:]
	}
	if !s.Cut {
		return bins[0].Value
	}
	// A bucket is at most 1% wide, so its midpoint is within 0.5% of all that it holds.
	bucket := bins[0].Value.ThreeDigits()
	midpoint := decimal.New(bucket.Coef*10+5*int64(bins[0].Value.Sign()), bucket.Exp-1)
	switch {
	case midpoint.Cmp(least) < 0:
		return least
	case midpoint.Cmp(greatest) > 0:
		return greatest
	}
	return midpoint
}

// Package summary is the arithmetic of statistics: the state that each one
// needs, how values add to it, how states merge, and how one becomes a result.
// It does no I/O.
package summary

import (
	"errors"

	"keystat/internal/decimal"
)

// Summary is the state of one value column of one key. Only the parts that a
// job carries are meaningful.
type Summary struct {
	Count int64
	Sum   decimal.Decimal
	// Numbers holds each part but Quantiles.
	Numbers [Quantiles]decimal.Decimal
	// Bins counts the values, in ascending order. If Cut is set, each stands
	// for all values that start with its three digits.
	Bins []Bin
	Cut  bool
}

// Bin is a value and how often it occurred.
type Bin struct {
	Value decimal.Decimal
	Count int64
}

// Check returns an error if no values could have given this state, as far as
// a statistic would show it.
func (s *Summary) Check(parts Parts) error {
	if s.Count == 0 {
		if s.Sum.Sign() != 0 || s.Numbers != [Quantiles]decimal.Decimal{} || len(s.Bins) > 0 || s.Cut {
			return errors.New("a count of 0 stands beside values")
		}
		return nil
	}
	if parts == 0 {
		return nil
	}
	n := decimal.Int(s.Count)
	switch {
	case parts.Has(Min) && s.Numbers[Min].Mul(n).Cmp(s.Sum) > 0:
		return errors.New("min is above the mean")
	case parts.Has(Max) && s.Numbers[Max].Mul(n).Cmp(s.Sum) < 0:
		return errors.New("max is below the mean")
	case parts.Has(Squares) && s.scatter().Sign() < 0:
		return errors.New("sq is too small for the sum")
	case s.Numbers[Weight].Sign() < 0 || s.Numbers[Weight].Sign() == 0 && s.Numbers[WeightedSum].Sign() != 0:
		return errors.New("w is negative, or is 0 beside a wsum")
	case parts.Has(Quantiles):
		return s.checkBins()
	}
	return nil
}

func (s *Summary) checkBins() error {
	left := s.Count
	for _, bin := range s.Bins {
		if left -= bin.Count; left < 0 {
			break
		}
	}
	if left != 0 {
		return errors.New("the counts in q do not add up to the count")
	}
	low, high := s.Numbers[Min], s.Numbers[Max]
	if s.Cut {
		low, high = low.ThreeDigits().Decimal(), high.ThreeDigits().Decimal()
	}
	if low.Cmp(s.Bins[0].Value) != 0 || high.Cmp(s.Bins[len(s.Bins)-1].Value) != 0 {
		return errors.New("q does not run from min to max")
	}
	return nil
}

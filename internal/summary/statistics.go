package summary

import (
	"regexp"
	"slices"
	"strings"

	"keystat/internal/decimal"
	"keystat/internal/fault"
)

// Spelling is how a statistic is printed when no precision is asked for.
type Spelling int

// The spellings.
const (
	Double Spelling = iota // the nearest double, in its shortest digits
	Exact                  // every digit
	Whole                  // every digit, even when a precision is asked for
)

// Statistic is a result that can be read from a summary.
type Statistic struct {
	Name     string
	Help     string
	Needs    Parts
	Spelling Spelling
	Of       func(*Summary) decimal.Real
}

// Statistics is the one table behind names, help, validation and the state
// that a job carries. Its last entry stands for every percentile.
var Statistics = []Statistic{
	{"count", "number of values that are not missing", 0, Whole, count},
	{"sum", "sum", 0, Exact, sum},
	{"min", "least value", partsOf(Min), Exact, extreme(Min)},
	{"max", "greatest value", partsOf(Max), Exact, extreme(Max)},
	{"mean", "arithmetic mean", 0, Double, mean},
	{"wmean", "mean weighted by the --weight column", partsOf(WeightedSum, Weight), Double, weightedMean},
	{"var", "sample variance (divides by n-1)", partsOf(Squares), Double, variance(1)},
	{"stddev", "sample standard deviation", partsOf(Squares), Double, root(variance(1))},
	{"pvar", "population variance (divides by n)", partsOf(Squares), Double, variance(0)},
	{"pstddev", "population standard deviation", partsOf(Squares), Double, root(variance(0))},
	percentile("median", "the same as p50", decimal.Int(50)),
	percentile("p95", "a percentile; any from p0 to p100 will do, such as p99.9", decimal.Int(95)),
}

// Lookup returns the statistic with a name, in any letter case.
func Lookup(name string) (Statistic, error) {
	lower := strings.ToLower(strings.TrimSpace(name))
	if i := slices.IndexFunc(Statistics, func(s Statistic) bool { return s.Name == lower }); i >= 0 {
		return Statistics[i], nil
	}
	if regexp.MustCompile(`^p\d+(\.\d+)?$`).MatchString(lower) {
		if percent, err := decimal.Parse([]byte(lower[1:]), '.'); err == nil && percent.Cmp(decimal.Int(100)) <= 0 {
			return percentile(lower, "", percent), nil
		}
	}
	return Statistic{}, fault.Usage.Errorf("unknown statistic %s; the known ones are %s and any other percentile from p0 to p100",
		fault.Excerpt(name), strings.Join(Names(Statistics), ", "))
}

// Names returns the statistics' names.
func Names(statistics []Statistic) []string {
	names := make([]string, len(statistics))
	for i, statistic := range statistics {
		names[i] = statistic.Name
	}
	return names
}

// Needs returns the parts that a job must carry for these statistics.
func Needs(statistics []Statistic) (parts Parts) {
	for _, statistic := range statistics {
		parts |= statistic.Needs
	}
	return parts
}

func count(s *Summary) decimal.Real { return decimal.Int(s.Count).Real() }

func sum(s *Summary) decimal.Real { return s.Sum.Real() }

func mean(s *Summary) decimal.Real { return decimal.Quotient(s.Sum, decimal.Int(s.Count)) }

func weightedMean(s *Summary) decimal.Real {
	return decimal.Quotient(s.Numbers[WeightedSum], s.Numbers[Weight])
}

func extreme(part Part) func(*Summary) decimal.Real {
	return func(s *Summary) decimal.Real {
		if s.Count == 0 {
			return decimal.Real{}
		}
		return s.Numbers[part].Real()
	}
}

// scatter is n·Σx² − (Σx)². Floats lose every digit to this subtraction; exact decimals lose none.
func (s *Summary) scatter() decimal.Decimal {
	return decimal.Int(s.Count).Mul(s.Numbers[Squares]).Sub(s.Sum.Mul(s.Sum))
}

func variance(lostDegrees int64) func(*Summary) decimal.Real {
	return func(s *Summary) decimal.Real {
		return decimal.Quotient(s.scatter(), decimal.Int(s.Count).Mul(decimal.Int(s.Count-lostDegrees)))
	}
}

func root(of func(*Summary) decimal.Real) func(*Summary) decimal.Real {
	return func(s *Summary) decimal.Real { return of(s).Sqrt() }
}

func percentile(name, help string, percent decimal.Decimal) Statistic {
	return Statistic{name, help, partsOf(Min, Max, Quantiles), Double, func(s *Summary) decimal.Real { return quantile(s, percent) }}
}

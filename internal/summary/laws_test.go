package summary_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"keystat/internal/batch"
	"keystat/internal/decimal"
	"keystat/internal/partial"
	"keystat/internal/proptest"
	"keystat/internal/summary"
)

// pair is a value and a weight as text; empty text is missing.
type pair struct{ value, weight string }

// pairs draws a few values of any size, and sometimes a run that ends near the limit of exact quantiles.
func pairs() *rapid.Generator[[]pair] {
	number := rapid.OneOf(proptest.Number(), proptest.Number(), proptest.Number(), rapid.Just(""))
	one := rapid.Custom(func(t *rapid.T) pair {
		return pair{number.Draw(t, "value"), strings.TrimPrefix(number.Draw(t, "weight"), "-")}
	})
	return rapid.Custom(func(t *rapid.T) []pair {
		drawn := rapid.SliceOfN(one, 0, 8).Draw(t, "pairs")
		start := rapid.SampledFrom([]int{-600, 0, 123456}).Draw(t, "start")
		for i := range rapid.SampledFrom([]int{0, 0, 0, 0, 500, 998, 1001}).Draw(t, "run") {
			drawn = append(drawn, pair{fmt.Sprintf("%d.25", start+i), "1"})
		}
		return drawn
	})
}

// job makes, merges and reads the partials of one list of parts.
type job struct {
	rapid.TB
	spec summary.Spec
}

func (j job) write(fill func(*summary.Column)) string {
	column := summary.NewColumn(j.spec)
	column.Resize(1)
	fill(column)
	return string(partial.AppendSummaries([]byte("key"), []*summary.Column{column}, 0))
}

func (j job) of(pairs []pair) string {
	var values, weights decimal.Values
	for _, p := range pairs {
		value, err := decimal.Parse([]byte(p.value), '.')
		values.Append(value, err == nil)
		weight, err := decimal.Parse([]byte(p.weight), '.')
		weights.Append(weight, err == nil)
	}
	return j.write(func(column *summary.Column) {
		_ = column.Add(make([]uint32, len(pairs)), &batch.Column{Numbers: values}, &weights)
	})
}

func (j job) read(line string) *summary.Column {
	var in partial.Reader
	in.Start("partial", strings.NewReader(line))
	if found, err := in.Next(); !found {
		j.Fatalf("cannot read %q: %v", line, err)
	}
	return in.Columns[0]
}

func (j job) merge(lines ...string) string {
	return j.write(func(column *summary.Column) {
		for _, line := range lines {
			if err := column.Merge(0, j.read(line), 0); err != nil {
				j.Fatal(err)
			}
		}
	})
}

func forEachStatistic(t *testing.T, property func(*rapid.T, job, summary.Statistic)) {
	for _, statistic := range summary.Statistics {
		t.Run(statistic.Name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				property(t, job{t, summary.Spec{Reading: statistic.Reading, Parts: statistic.Needs}}, statistic)
			})
		})
	}
}

func TestLaws(t *testing.T) {
	forEachStatistic(t, func(t *rapid.T, j job, _ summary.Statistic) {
		x, y, z := pairs().Draw(t, "x"), pairs().Draw(t, "y"), pairs().Draw(t, "z")
		a, b, c, empty := j.of(x), j.of(y), j.of(z), j.of(nil)
		for law, sides := range map[string][2]string{
			"surviving writing and reading": {j.merge(a), a},
			"identity":                      {j.merge(empty, a, empty), a},
			"commutativity":                 {j.merge(a, b), j.merge(b, a)},
			"associativity":                 {j.merge(j.merge(a, b), c), j.merge(a, j.merge(b, c))},
			"merging equals adding":         {j.merge(a, b, c), j.of(slices.Concat(z, x, y))},
		} {
			if sides[0] != sides[1] {
				t.Fatalf("%s fails:\n%s%s", law, sides[0], sides[1])
			}
		}
	})
}

func oracle(name string, pairs []pair) *big.Rat {
	observations := make([]proptest.Observation, len(pairs))
	for i, p := range pairs {
		observations[i].Value, _ = new(big.Rat).SetString(p.value)
		observations[i].Weight, _ = new(big.Rat).SetString(p.weight)
	}
	return proptest.Statistic(name, observations)
}

func spell(result decimal.Real, places int) string {
	if !result.Defined() {
		return "NaN"
	}
	return string(result.AppendFixed(nil, places))
}

func TestStatisticsAgreeWithTheOracle(t *testing.T) {
	forEachStatistic(t, func(t *rapid.T, j job, statistic summary.Statistic) {
		drawn := pairs().Draw(t, "pairs")
		drawn = drawn[:min(len(drawn), 60)]
		if got, want := spell(statistic.Of(j.read(j.of(drawn)), 0), 450), proptest.Fixed(oracle(statistic.Name, drawn), 450); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}

func generated(n int, value func(random *rand.Rand, i int) float64) (pairs []pair) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		pairs = append(pairs, pair{value: strconv.FormatFloat(value(random, i), 'g', 9, 64)})
	}
	return pairs
}

func TestQuantilesAreExactUpToTheLimit(t *testing.T) {
	statistic, _ := summary.Lookup("p33.3")
	j := job{t, summary.Spec{Reading: statistic.Reading, Parts: statistic.Needs}}
	for _, distinct := range []int{summary.ExactValues, summary.ExactValues + 1} {
		drawn := generated(3000, func(_ *rand.Rand, i int) float64 { return 100_000 + float64(i%distinct) })
		s := j.read(j.of(drawn))
		exact := spell(statistic.Of(s, 0), 9) == proptest.Fixed(oracle("p33.3", drawn), 9)
		if want := distinct <= 1000; exact != want || (s.Approximate(0) != 0) == want {
			t.Errorf("with %d distinct values: exact %v, cut %v", distinct, exact, (s.Approximate(0) != 0))
		}
	}
}

func TestLargeQuantilesKeepToTheirBound(t *testing.T) {
	for name, value := range map[string]func(*rand.Rand, int) float64{
		"skewed":     func(r *rand.Rand, _ int) float64 { return math.Exp(4 * r.NormFloat64()) },
		"negative":   func(r *rand.Rand, _ int) float64 { return -1 - r.ExpFloat64() },
		"both signs": func(r *rand.Rand, _ int) float64 { return r.NormFloat64() },
		"tied":       func(r *rand.Rand, i int) float64 { return 100 + float64(i%3/2)*r.Float64()*50 },
		"narrow":     func(r *rand.Rand, _ int) float64 { return 1000.8 + r.Float64()/10 },
		"zeros":      func(r *rand.Rand, i int) float64 { return float64(i%2) * r.Float64() },
	} {
		// With this many values, each percentile below falls on one of them.
		drawn := generated(5001, value)
		median, _ := summary.Lookup("median")
		j := job{t, summary.Spec{Parts: median.Needs}}
		s, least, greatest := j.read(j.of(drawn)), oracle("min", drawn), oracle("max", drawn)
		for _, percent := range []string{"p0", "p0.1", "p25", "p50", "p95", "p99.9", "p100"} {
			statistic, _ := summary.Lookup(percent)
			got, want := proptest.Rat(spell(statistic.Of(s, 0), 40)), oracle(percent, drawn)
			miss, bound := new(big.Rat).Sub(got, want), new(big.Rat).Mul(want, big.NewRat(5, 1000))
			if !(s.Approximate(0) != 0) || miss.Abs(miss).Cmp(bound.Abs(bound)) > 0 || got.Cmp(least) < 0 || got.Cmp(greatest) > 0 {
				t.Errorf("%s: %s is %s, want near %s (cut: %v)", name, percent, got.FloatString(9), want.FloatString(9), (s.Approximate(0) != 0))
			}
		}
	}
}

func TestQuantileStateStopsGrowing(t *testing.T) {
	median, _ := summary.Lookup("median")
	j := job{t, summary.Spec{Parts: median.Needs}}
	s := j.read(j.of(generated(100_000, func(r *rand.Rand, _ int) float64 { return 1 + 8.99*r.Float64() })))
	if strings.Count(string(s.Append(nil, 0)), ":") > 900 {
		t.Errorf("values within one power of ten take %d bins", strings.Count(string(s.Append(nil, 0)), ":"))
	}
}

package stage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"keystat/internal/fault"
	"keystat/internal/proptest"
	"keystat/internal/record"
	"keystat/internal/report"
	"keystat/internal/source"
	"keystat/internal/summary"
)

const (
	places = 30
	ample  = 64 << 20
)

func from(text string) *source.List { return &source.List{Stdin: strings.NewReader(text)} }

func mapped(t rapid.TB, text string, o MapOptions) string {
	var out bytes.Buffer
	counts, err := Map(from(text), &out, o)
	if lines := strings.Count(out.String(), "\n"); err != nil || counts.Partials != uint64(lines) {
		t.Fatalf("mapping %.300q: counted %d of %d partials: %v", text, counts.Partials, lines, err)
	}
	return out.String()
}

func combined(t rapid.TB, partials string) string {
	var out bytes.Buffer
	if err := Combine(from(partials), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func reduceOptions(statistics []summary.Statistic, memory int) ReduceOptions {
	return ReduceOptions{Top: AllKeys, Memory: memory, Threads: 3,
		Report: report.Options{Format: report.Formats[0], Statistics: statistics, Precision: places}}
}

func reduced(t rapid.TB, partials string, o ReduceOptions) string {
	var out bytes.Buffer
	if _, err := Reduce(from(partials), &out, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sorted(lines string) string { return strings.Join(slices.Sorted(strings.Lines(lines)), "") }

// expected is the report for lines of key, value and perhaps weight, whose keys need no escape.
func expected(lines []string, statistics []summary.Statistic) string {
	groups := map[string][]proptest.Observation{}
	for _, line := range lines {
		cells := append(strings.Split(strings.TrimSuffix(line, "\n"), "\t"), "")
		var o proptest.Observation
		o.Value, _ = new(big.Rat).SetString(cells[1])
		o.Weight, _ = new(big.Rat).SetString(cells[2])
		groups[cells[0]] = append(groups[cells[0]], o)
	}
	var want strings.Builder
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		want.WriteString(key)
		for _, statistic := range statistics {
			digits := places
			if statistic.Name == "count" {
				digits = 0
			}
			want.WriteString("\t" + proptest.Fixed(proptest.Statistic(statistic.Name, groups[key]), digits))
		}
		want.WriteString("\n")
	}
	return want.String()
}

func TestAnySplitGivesTheRightBytes(t *testing.T) {
	key := proptest.Text(3, "a", "B", " ", "é", "\xff", "twenty-bytes-of-a-key")
	value := rapid.OneOf(proptest.Number(), proptest.Number(), rapid.Just("NA"))
	line := rapid.Custom(func(t *rapid.T) string {
		return key.Draw(t, "key") + "\t" + value.Draw(t, "value") + "\t" + strings.TrimPrefix(value.Draw(t, "weight"), "-") + "\n"
	})
	budget := rapid.SampledFrom([]int{1, 20_000, ample})
	proptest.Check(t, func(t *rapid.T) {
		statistics := rapid.SliceOfN(rapid.SampledFrom(summary.Statistics).Filter(func(s summary.Statistic) bool { return s.Reading == 0 }), 1, 4).Draw(t, "statistics")
		lines := rapid.SliceOfN(line, 0, 80).Draw(t, "lines")
		var partials string
		for rest := rapid.Permutation(lines).Draw(t, "order"); len(rest) > 0; {
			o := MapOptions{Parts: needs(statistics), NoCombine: rapid.Bool().Draw(t, "no-combine"),
				Memory: budget.Draw(t, "memory"), Threads: rapid.IntRange(1, 5).Draw(t, "threads")}
			o.ChunkBytes, o.Weight = rapid.IntRange(1, 500).Draw(t, "chunk"), []record.Column{{Number: 3}}
			size := rapid.IntRange(1, len(rest)).Draw(t, "split")
			split := mapped(t, strings.Join(rest[:size], ""), o)
			for range rapid.IntRange(0, 2).Draw(t, "combiner passes") {
				split = combined(t, sorted(split))
			}
			partials, rest = partials+split, rest[size:]
		}
		memory := ample
		if rapid.Bool().Draw(t, "sort") {
			partials, memory = sorted(partials), budget.Draw(t, "memory")
		}
		if rapid.Bool().Draw(t, "combine") {
			partials = combined(t, partials)
		}
		if got, want := reduced(t, partials, reduceOptions(statistics, memory)), expected(lines, statistics); got != want {
			t.Fatalf("got\n%swant\n%s", got, want)
		}
	})
}

func lookup(names ...string) (statistics []summary.Statistic) {
	for _, name := range names {
		statistic, _ := summary.Lookup(name)
		statistics = append(statistics, statistic)
	}
	return statistics
}

// Only many keys reach the shards, the spills, the sort's ranges and the spool.
func TestManyKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var lines []string
	for i := range 90_000 {
		key, value := fmt.Sprint("user", random.IntN(30_000)), fmt.Sprintf("%d.%d", random.IntN(1000), i%10)
		switch i % 50 {
		case 0:
			key += strings.Repeat("/long", 9)
		case 1:
			value = "123456789012345678901234567890.5"
		case 2:
			value = "NA"
		}
		lines = append(lines, key+"\t"+value+"\n")
	}
	statistics := lookup("mean", "count", "max")
	want := expected(lines, statistics)
	for _, memory := range []int{300_000, 2 << 20, 512 << 20} {
		var announced []bool
		partials := mapped(t, strings.Join(lines, ""), MapOptions{Parts: needs(statistics), Memory: memory, Threads: 4,
			BeforeOutput: func(sorted bool) { announced = append(announced, sorted) }})
		fits, inOrder := memory > ample, partials == sorted(partials)
		if !slices.Equal(announced, []bool{fits}) || inOrder != fits || fits && partials != combined(t, partials) {
			t.Errorf("within %d bytes: announced %v, sorted %v", memory, announced, inOrder)
		}
		if reduced(t, partials, reduceOptions(statistics, ample)) != want || reduced(t, sorted(partials), reduceOptions(statistics, memory)) != want {
			t.Errorf("within %d bytes, the result is wrong", memory)
		}
	}
}

func TestQuantileStateCountsAgainstTheBudget(t *testing.T) {
	var text strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&text, "k%d\t%d\n", i%200, i)
	}
	for name, wantSpills := range map[string]bool{"max": false, "median": true} {
		partials := mapped(t, text.String(), MapOptions{Parts: needs(lookup(name)), Memory: 2 << 20, Threads: 1})
		if lines := strings.Count(partials, "\n"); lines > 200 != wantSpills {
			t.Errorf("%s: %d partials for 200 keys", name, lines)
		}
	}
}

func TestReducerPrintsNothingOnFailure(t *testing.T) {
	var inOrder strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&inOrder, "k%05d\t1/1\n", i)
	}
	for ending, want := range map[string]fault.Code{"k00000\t1/1\n": fault.Limit, "z\t1/": fault.BadPartial} {
		var out bytes.Buffer
		_, err := Reduce(from(inOrder.String()+ending), &out, reduceOptions(lookup("mean"), 100_000))
		if err == nil || fault.CodeOf(err) != want || out.Len() > 0 {
			t.Errorf("after %q: %v, and %d bytes", ending, err, out.Len())
		}
	}
}

func TestTopDoesNotDependOnTheBudget(t *testing.T) {
	var partials strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&partials, "k%04d\t%d/1\n", i, i%1000)
	}
	for _, memory := range []int{1, ample} {
		o := reduceOptions(lookup("sum"), memory)
		o.Top, o.Report.Precision = 6, report.Shortest
		if got := reduced(t, partials.String(), o); got != "k0999\t999\nk1999\t999\nk2999\t999\nk3999\t999\nk4999\t999\nk0998\t998\n" {
			t.Errorf("within %d bytes: %q", memory, got)
		}
	}
}

// failsOnce is a disk that is full for a moment.
type failsOnce struct{ failed bool }

func (w *failsOnce) Write(p []byte) (int, error) {
	if !w.failed {
		w.failed = true
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestALaterWriteDoesNotHideAFailedOne(t *testing.T) {
	var records strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&records, "k%d\t1\n", i)
	}
	o := MapOptions{Memory: ample, Threads: 2}
	partials := mapped(t, records.String(), o)
	_, mapErr := Map(from(records.String()), &failsOnce{}, o)
	_, reduceErr := Reduce(from(partials), &failsOnce{}, reduceOptions(lookup("mean"), ample))
	for stage, err := range map[string]error{"Map": mapErr, "Combine": Combine(from(partials), &failsOnce{}), "Reduce": reduceErr} {
		if !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s returns %v", stage, err)
		}
	}
}

func needs(statistics []summary.Statistic) (parts summary.Parts) {
	for _, statistic := range statistics {
		parts |= statistic.Needs
	}
	return parts
}

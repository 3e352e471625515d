package command

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"keystat/internal/hadoop"
	"keystat/internal/record"
	"keystat/internal/stage"
	"keystat/internal/summary"
)

func (p *process) recordConfig() record.Config {
	return record.Config{Options: p.input, Task: p.task, MaxBad: p.maxBad}
}

func runMapper(p *process) error {
	if p.describe {
		return describe(p)
	}
	if len(p.input.Weight) > 0 && !p.parts().Has(summary.Weight) {
		p.say("--weight applies to wmean alone, which --stats does not ask for")
	}
	stopProgress := p.showProgress(p.inputs)
	defer stopProgress()
	options := stage.MapOptions{Config: p.recordConfig(), Parts: p.parts(), NoCombine: p.noCombine, Memory: p.memory, Threads: p.threads}
	options.OnLayout = p.layoutReporter()
	options.OnSkip = func(err error) { p.say("skipped %v", err) }
	options.BeforeOutput = p.announceOrder
	// Later stages print once the output ends, and must not find the bar in their way.
	options.AfterInput = stopProgress
	var counts stage.MapCounts
	err := writePartials(p.name, stopProgress, func(out io.Writer) (err error) {
		counts, err = stage.Map(p.inputs, out, options)
		return err
	})
	if err != nil {
		return err
	}
	if counts.Bad > 0 {
		p.say("skipped %s", counted(counts.Bad, "bad record"))
	}
	if counts.MissingValues > 0 {
		p.say("left out %s", counted(counts.MissingValues, "missing value"))
	}
	p.reportCounters([]counter{
		{"records_read", counts.Read()}, {"records_used", counts.Used}, {"records_missing", counts.Missing},
		{"records_bad", counts.Bad}, {"records_skipped", counts.Skipped}, {"values_missing", counts.MissingValues},
		{"partials_written", counts.Partials},
	})
	return nil
}

// layoutReporter says what was inferred of each file, unless it is the same as for the file before.
func (p *process) layoutReporter() func(string, *record.Layout) {
	var last []string
	return func(name string, layout *record.Layout) {
		if flags := inferredFlags(layout, &p.input); !slices.Equal(flags, last) && p.task == nil {
			if last = flags; len(flags) == 0 {
				flags = []string{"--delimiter", "tab"}
			}
			p.say("%s: read as %s", name, strings.Join(flags, " "))
		}
	}
}

func (p *process) announceOrder(sorted bool) {
	if p.orderFD == 0 {
		return
	}
	// If this is lost, keystat-local sorts, which is always right.
	file := os.NewFile(uintptr(p.orderFD), "order")
	_, _ = fmt.Fprintln(file, sorted)
	_ = file.Close()
}

func runCombiner(p *process) error {
	return writePartials(p.name, func() {}, func(out io.Writer) error { return stage.Combine(p.inputs, out) })
}

func runReducer(p *process) error {
	counts, err := stage.Reduce(p.inputs, stdout{}, stage.ReduceOptions{
		Report: p.report, MinCount: int64(p.minCount), Top: p.top, Memory: p.memory, Threads: p.threads,
		Early: p.task != nil, // Hadoop discards a failed task's output, and a node's /tmp may be small
	})
	if err != nil {
		return err
	}
	if counts.Approximate > 0 {
		p.say("quantiles are approximate for %s with more than %d distinct values; each value counts within 0.5%% of itself",
			counted(counts.Approximate, "key"), summary.ExactValues)
	}
	p.reportCounters([]counter{{"partials_read", counts.Partials}, {"keys_written", counts.Keys}, {"keys_approximate", counts.Approximate}})
	return nil
}

type counter struct {
	name   string
	amount uint64
}

func (p *process) reportCounters(counters []counter) {
	for _, c := range counters {
		if p.task != nil {
			p.write(hadoop.CounterLine(c.name, c.amount), false)
		}
		if p.counters {
			p.say("%s %d", c.name, c.amount)
		}
	}
}

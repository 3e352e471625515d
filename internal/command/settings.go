package command

import (
	"fmt"
	"net/url"
	"runtime"
	"slices"

	"keystat/internal/decimal"
	"keystat/internal/fault"
	"keystat/internal/hadoop"
	"keystat/internal/record"
	"keystat/internal/report"
	"keystat/internal/stage"
	"keystat/internal/summary"
)

const defaultMemory = 512 << 20

// settings is what a command line asks for.
type settings struct {
	given []givenFlag
	files []string

	input    record.Options
	maxBad   uint64
	describe bool

	report   report.Options
	top      int
	minCount int

	memory, threads     int
	noCombine, counters bool
	orderFD             int

	output            string
	partials          bool
	reducers          int
	defines           []string
	streamingJar      string
	localMode, dryRun bool
}

// givenFlag is one flag of a command line, and its value if it takes one.
type givenFlag struct {
	*option
	text string
}

func newSettings(p *program, given []givenFlag, files []string, task *hadoop.Task) (*settings, error) {
	s := &settings{
		given: given, files: files, top: stage.AllKeys, memory: defaultMemory, threads: runtime.GOMAXPROCS(0),
		input:  record.Options{Skip: record.Open},
		report: report.Options{Format: report.Formats[0], Precision: report.Shortest},
	}
	if task != nil {
		s.memory, s.threads = hadoop.Memory, task.Cores
	}
	if p == &hadoopScript && len(files) > 0 {
		return nil, fault.Usage.Errorf("unexpected %s; name each input with --input", fault.Excerpt(files[0]))
	}
	encoded := s.has(percentEncoded)
	for _, flag := range given {
		if err := s.apply(flag, encoded); err != nil {
			return nil, fault.Usage.Errorf("--%s %s: %w", flag.name, fault.Excerpt(flag.text), err)
		}
	}
	if s.report.Statistics == nil {
		mean, _ := summary.Lookup("mean") // it is in the table
		s.report.Statistics = []summary.Statistic{mean}
	}
	s.report.Keys, s.report.Values = labelColumns(s.input.Keys), labelColumns(s.input.Values)
	if conflict := s.conflict(p); conflict != "" {
		return nil, fault.Usage.Errorf("%s", conflict)
	}
	return s, nil
}

func (s *settings) apply(flag givenFlag, encoded bool) (err error) {
	if encoded {
		if flag.text, err = url.PathUnescape(flag.text); err != nil {
			return err
		}
	}
	return flag.set(s, flag.text)
}

func (s *settings) has(name string) bool {
	return slices.ContainsFunc(s.given, func(flag givenFlag) bool { return flag.name == name })
}

func (s *settings) parts() summary.Parts {
	return summary.NewSpec(s.report.Statistics, false, decimal.Decimal{}).Parts
}

func labelColumns(chosen []record.Column) (columns []report.Column) {
	for _, column := range chosen {
		columns = append(columns, report.Column(column))
	}
	return columns
}

// conflict says why the flags cannot hold together, if they cannot.
func (s *settings) conflict(p *program) string {
	in := &s.input
	reportFlag := slices.IndexFunc(s.given, func(flag givenFlag) bool { return flag.in == reducing })
	switch {
	case p.role&mapping == 0:
		return ""
	case in.NoKey && len(in.Keys) > 0:
		return "--no-key and --key contradict each other"
	case s.has("header") && s.has("no-header"):
		return "--header and --no-header contradict each other"
	case in.Header == record.Off && in.NamesNeedHeader():
		return "under --no-header, columns have names only if --columns gives them"
	case in.Thousands != 0 && in.Decimal == 0:
		return "--thousands needs --decimal"
	case len(in.Weight) > 1:
		return "--weight takes one column"
	case len(in.Weight) == 0 && s.parts().Has(summary.Weight):
		return "wmean needs a column of weights: --weight COL"
	case s.partials && reportFlag >= 0:
		return fmt.Sprintf("--partials writes no report, so --%s has no effect; give it to reducer at the roll-up", s.given[reportFlag].name)
	case p == &hadoopScript && (len(s.files) == 0 || s.output == ""):
		return "both --input PATH and --output DIR are needed"
	case p == &hadoopScript && !s.report.Format.Splittable:
		return fmt.Sprintf("Hadoop's parts cannot hold --format %[1]s; use tsv or jsonl, or else run the job with --partials and then: "+
			"hadoop fs -cat 'DIR/part-*' | LC_ALL=C sort | reducer --format %[1]s", s.report.Format.Name)
	}
	return ""
}

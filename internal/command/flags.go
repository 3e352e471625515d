package command

import (
	"math"
	"slices"

	"keystat/internal/commalist"
	"keystat/internal/decimal"
	"keystat/internal/record"
	"keystat/internal/report"
	"keystat/internal/summary"
)

// option defines a flag once, for parsing, forwarding by the scripts, help, man pages and completions.
type option struct {
	name, short string
	value       string // the placeholder; empty for a flag that takes no value
	help        string // empty for a hidden flag
	in          role
	choices     []string
	set         func(s *settings, value string) error
}

type optionGroup struct {
	title   string
	options []option
}

// optionsOf returns a program's flags.
func optionsOf(p *program, hiddenToo bool) (groups []optionGroup) {
	for _, group := range optionGroups {
		group.options = slices.DeleteFunc(slices.Clone(group.options), func(o option) bool { return o.in&p.role == 0 || o.help == "" && !hiddenToo })
		if len(group.options) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

func flatten(groups []optionGroup) (options []option) {
	for _, group := range groups {
		options = append(options, group.options...)
	}
	return options
}

var optionGroups = []optionGroup{
	{"Job", jobOptions}, {"Columns and statistics", columnOptions}, {"Input", inputOptions}, {"Output", outputOptions}, {"Running", runningOptions},
}

var jobOptions = []option{
	{name: "input", value: "PATH", in: inHadoop, help: "read this file, directory or pattern; may be repeated",
		set: func(s *settings, v string) error { s.files = append(s.files, v); return notEmpty(v) }},
	{name: "output", value: "DIR", in: inHadoop, help: "write the parts to this directory, which must not exist",
		set: func(s *settings, v string) error { s.output = v; return notEmpty(v) }},
	{name: "reducers", value: "N", in: inHadoop, help: "run this many reducers",
		set: func(s *settings, v string) error { return setWhole(&s.reducers, v, 1, math.MaxInt32) }},
	{name: "define", short: "D", value: "NAME=VALUE", in: inHadoop, help: "set a Hadoop property; may be repeated", set: addDefine},
	{name: "streaming-jar", value: "FILE", in: inHadoop, help: "use this streaming jar (default: $HADOOP_STREAMING_JAR)",
		set: func(s *settings, v string) error { s.streamingJar = v; return notEmpty(v) }},
	{name: "local", in: inHadoop, help: "run Hadoop on this machine, with only a JDK and Maven", set: do(func(s *settings) { s.localMode = true })},
	{name: "dry-run", in: inHadoop, help: "print the command, and do not run it", set: do(func(s *settings) { s.dryRun = true })},
}

var columnOptions = []option{
	{name: "key", short: "k", value: "LIST", in: mapping | inReducer, help: "key columns, by number from 1 or by name (default: 1)",
		set: func(s *settings, v string) error { return addColumns(&s.input.Keys, v) }},
	{name: "value", short: "v", value: "LIST", in: mapping | inReducer, help: "value columns (default: 2); name:2024 is a name, and \\, is a comma",
		set: func(s *settings, v string) error { return addColumns(&s.input.Values, v) }},
	{name: "weight", short: "w", value: "COL", in: mapping, help: "the column of weights, for wmean",
		set: func(s *settings, v string) error { s.input.Weight = nil; return addColumns(&s.input.Weight, v) }},
	{name: "no-key", in: mapping, help: "put every record under the key all", set: do(func(s *settings) { s.input.NoKey = true })},
	{name: "stats", short: "s", value: "LIST", in: mapping | inReducer, help: "statistics (default: mean)",
		choices: summary.Names(summary.Statistics), set: addStatistics},
}

var inputOptions = []option{
	{name: "delimiter", short: "d", value: "D", in: mapping, help: "one character, or tab, comma, semicolon, pipe or space (runs of blanks)",
		choices: delimiterWords.names(), set: setDelimiter},
	choice("quotes", mapping, "RFC 4180 quoting (default: on, but for tab and space)", switchWords, func(s *settings) *record.Switch { return &s.input.Quotes }),
	{name: "header", in: mapping, help: "the first line names the columns", set: do(func(s *settings) { s.input.Header = record.On })},
	{name: "no-header", in: mapping, help: "the first line is a record", set: do(func(s *settings) { s.input.Header = record.Off })},
	{name: "columns", value: "LIST", in: mapping, help: "the columns' names; with --header, each file's header must match",
		set: func(s *settings, v string) error { s.input.Names = commalist.Split(v); return notEmpty(v) }},
	{name: "skip", value: "N", in: mapping, help: "drop each file's first N lines",
		set: func(s *settings, v string) error { return setWhole(&s.input.Skip, v, 0, math.MaxInt) }},
	{name: "fields", value: "N", in: mapping, help: "fields in a record (default: as in the first); M-N if those after M may be left off", set: setWidth},
	{name: "ragged", in: mapping, help: "let records differ in their number of fields", set: do(func(s *settings) { s.input.Ragged = true })},
	choice("decimal", mapping, "the decimal mark; the other mark may then group thousands", decimalWords, func(s *settings) *byte { return &s.input.Decimal }),
	choice("thousands", mapping, "with --decimal, off refuses the other mark", switchWords, func(s *settings) *record.Switch { return &s.input.Thousands }),
	{name: "na", value: "LIST", in: mapping, help: "more markers of a missing value; a number matches by value",
		set: func(s *settings, v string) error {
			s.input.Missing = append(s.input.Missing, commalist.Split(v)...)
			return nil
		}},
	{name: "max-bad", value: "N", in: mapping, help: "skip up to N bad records, or all (default: 0)", choices: []string{"all"}, set: setMaxBad},
	{name: "describe", in: inMapper | inLocal, help: "print the flags that pin the first file's layout, and exit", set: do(func(s *settings) { s.describe = true })},
}

var outputOptions = []option{
	{name: "output", short: "o", value: "FILE", in: inLocal, help: "replace this file, on success only",
		set: func(s *settings, v string) error { s.output = v; return notEmpty(v) }},
	{name: "partials", in: inScripts, help: "write merged partials, for a later roll-up by reducer", set: do(func(s *settings) { s.partials = true })},
	choice("format", reducing, "the report's format (default: tsv)", formatWords(), func(s *settings) *report.Format { return &s.report.Format }),
	{name: "header-out", in: reducing, help: "add a header to tsv", set: do(func(s *settings) { s.report.Header = true })},
	{name: "precision", short: "p", value: "N", in: reducing, help: "print N decimals, rounding ties away from zero",
		set: func(s *settings, v string) error { return setWhole(&s.report.Precision, v, 0, maxPrecision) }},
	choice("notation", reducing, "java spells doubles as Java does: 1.0E7", notationWords, func(s *settings) *decimal.Notation { return &s.report.Notation }),
	{name: "top", value: "N", in: reducing, help: "keep the N keys with the largest first statistic, largest first",
		set: func(s *settings, v string) error { return setWhole(&s.top, v, 0, math.MaxInt) }},
	{name: "min-count", value: "N", in: reducing, help: "drop keys with fewer than N values in the first value column",
		set: func(s *settings, v string) error { return setWhole(&s.minCount, v, 0, math.MaxInt) }},
}

const percentEncoded = "percent-encoded"

var runningOptions = []option{
	{name: "memory", value: "SIZE", in: mapping | inReducer, help: "each stage's budget, such as 64M or 2GiB (default: 512MiB; 64MiB in a Hadoop task)", set: setMemory},
	{name: "threads", value: "N", in: mapping | inReducer, help: "work in N threads (default: all cores, or the task's)",
		set: func(s *settings, v string) error { return setWhole(&s.threads, v, 1, math.MaxInt) }},
	{name: "no-combine", in: mapping, help: "map each record to a partial of its own, in input order", set: do(func(s *settings) { s.noCombine = true })},
	{name: "counters", in: mapping | inReducer, help: "print the counters on standard error", set: do(func(s *settings) { s.counters = true })},
	{name: percentEncoded, in: inMapper | inReducer, help: "decode %XX in the other flags' values, which Hadoop would split at spaces", set: do(func(*settings) {})},
	// keystat-local learns on this descriptor whether it needs sort.
	{name: "order-fd", value: "N", in: inMapper, set: func(s *settings, v string) error { return setWhole(&s.orderFD, v, 3, math.MaxInt32) }},
}

func do(change func(*settings)) func(*settings, string) error {
	return func(s *settings, _ string) error {
		change(s)
		return nil
	}
}

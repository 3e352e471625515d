package job

import (
	"math"
	"slices"

	"keystat/internal/commalist"
	"keystat/internal/infer"
	"keystat/internal/plan"
	"keystat/internal/summary"
)

// Flag defines a flag once, for parsing, forwarding to the stages, help, man pages and completions.
type Flag struct {
	Name, Short string
	Value       string // the placeholder; empty for a flag that takes no value
	Help        string // empty for a flag that only the programs pass to each other
	In          Role
	Choices     []string

	// forStateOnly says that a reducer takes the flag only to read or to save state.
	forStateOnly bool
	set          func(j *Job, value string) error
}

// Group is the flags under one heading of the help.
type Group struct {
	Title string
	Flags []Flag
}

// Groups is the one table of flags.
var Groups = []Group{
	{"Job", clusterFlags},
	{"Columns and statistics", columnFlags},
	{"Input", inputFlags},
	{"Delimited text", delimitedFlags},
	{"Output", outputFlags},
	{"Running", runningFlags},
}

// FlagsOf returns the flags that any of some programs take.
func FlagsOf(roles Role) (flags []*Flag) {
	for _, group := range Groups {
		for i := range group.Flags {
			if group.Flags[i].In&roles != 0 {
				flags = append(flags, &group.Flags[i])
			}
		}
	}
	return flags
}

// Find returns the mapper's flag with a name, which must exist.
func Find(name string) *Flag {
	flags := FlagsOf(InMapper)
	return flags[slices.IndexFunc(flags, func(f *Flag) bool { return f.Name == name })]
}

const planning = mapping | InReducer

var columnFlags = []Flag{
	{Name: "key", Short: "k", Value: "LIST", In: planning,
		Help: "keys: columns by number from 1 or by name, or expressions; ITEM as LABEL names one (default: 1)",
		set:  func(j *Job, v string) error { return addItems(&j.Request.Keys, v) }},
	{Name: "value", Short: "v", Value: "LIST", In: planning,
		Help: `values, likewise (default: 2); name:2024 is a name, and \, is a comma`,
		set:  func(j *Job, v string) error { return addItems(&j.Request.Values, v) }},
	{Name: "stats", Short: "s", Value: "LIST", In: planning,
		Choices: summary.Names(summary.Statistics), set: addStatistics,
		Help: "statistics, each of the values or of its own item, as in p95(secs) (default: mean)"},
	{Name: "where", Value: "EXPR", In: planning, forStateOnly: true, set: addFilter,
		Help: "keep the records for which this is true; may be repeated"},
	{Name: "no-key", In: planning, forStateOnly: true, Help: "put every record under the key all",
		set: do(func(j *Job) { j.Request.NoKey = true })},
	{Name: "weight", Short: "w", Value: "ITEM", In: planning, forStateOnly: true, Help: "the weights, for wmean",
		set: func(j *Job, v string) error { j.Request.Weight = v; return plan.CheckList(v) }},
	{Name: "tz", Value: "ZONE", In: planning, forStateOnly: true, set: setZone, Choices: []string{"UTC"},
		Help: "the zone of the calendar, and of times that name none, such as Europe/Oslo (default: UTC)"},
	{Name: "gap", Value: "DURATION", In: planning, set: setGap, Choices: []string{"5m", "30m", "1h"},
		Help: "a longer pause starts a new visit (default: 30m)"},
	{Name: "exact", In: planning, Help: "keep quantiles and distinct exact at any size",
		set: do(func(j *Job) { j.Request.Exact = true })},
	{Name: "names", Value: "LIST", In: InMapper | InReducer, set: setNames},
}

var inputFlags = []Flag{
	choice("from", "FORMAT", mapping, "the files' format (default: recognised from each file's head)",
		kindWords(), setKind),
	{Name: "log-format", Value: "TEXT", In: mapping, set: setLogFormat,
		Help: "an nginx log_format, in which each $name is a column"},
	{Name: "encoding", Value: "NAME", In: mapping, set: setEncoding, Help: "decode text from this encoding",
		Choices: []string{"utf-8", "utf-16le", "utf-16be", "windows-1252", "iso-8859-1", "shift_jis", "gbk"}},
	choice("decimal", "", mapping, "the decimal mark; the other mark may then group thousands", decimalWords,
		func(j *Job, mark byte) { j.Input.Numbers.Decimal = mark }),
	choice("thousands", "", mapping, "with --decimal, off refuses the other mark", switchWords,
		func(j *Job, s infer.Switch) { j.Input.Numbers.NoThousands = s == infer.Off }),
	{Name: "na", Value: "LIST", In: mapping, set: addMarkers,
		Help: "more markers of a missing value; a number matches by value"},
	{Name: "max-bad", Value: "N", In: mapping, Choices: []string{"all", "1%"}, set: setMaxBad,
		Help: "skip up to N bad records, a share such as 1%, or all (default: 0)"},
	{Name: "fail-if-empty", In: mapping, Help: "exit 3 if no record was used",
		set: do(func(j *Job) { j.Input.FailIfEmpty = true })},
	{Name: "list-columns", In: InMapper | InLocal, Help: "print the first file's columns with a value of each, and exit",
		set: do(func(j *Job) { j.ListColumns = true })},
	{Name: "describe", In: InMapper | InLocal, Help: "print the flags that pin the first file's layout, and exit",
		set: do(func(j *Job) { j.Describe = true })},
	{Name: "judged-later", In: InMapper, set: do(func(j *Job) { j.JudgedLater = true })},
	{Name: "first-header", Value: "LIST", In: InMapper,
		set: func(j *Job, v string) error { j.Input.FirstHeader = commalist.Split(v); return nil }},
}

var delimitedFlags = []Flag{
	{Name: "delimiter", Short: "d", Value: "D", In: mapping, Choices: delimiterWords().names(), set: setDelimiter,
		Help: `one character, an escape such as \x01, or tab, comma, semicolon, pipe or space (runs of blanks)`},
	choice("quotes", "", mapping, "RFC 4180 quoting (default: on for comma, semicolon and pipe)", switchWords,
		func(j *Job, s infer.Switch) { j.Input.Delimited.Quotes = s }),
	choice("escape", "", mapping, "a backslash escapes a quote, a delimiter, a line end or itself", escapeWords,
		func(j *Job, s infer.Switch) { j.Input.Delimited.Escape = s }),
	{Name: "header", In: mapping, Help: "the first line names the columns",
		set: do(func(j *Job) { j.Input.Delimited.Header = infer.On })},
	{Name: "no-header", In: mapping, Help: "the first line is a record",
		set: do(func(j *Job) { j.Input.Delimited.Header = infer.Off })},
	{Name: "columns", Value: "LIST", In: mapping,
		Help: "the columns' names; with --header, each file's header must match",
		set:  func(j *Job, v string) error { j.Input.Delimited.Names = commalist.Split(v); return notEmpty(v) }},
	{Name: "row-names", In: mapping, Help: "each record starts with a field that the header lacks, named rowname",
		set: do(func(j *Job) { j.Input.Delimited.RowNames = true })},
	{Name: "skip", Value: "N", In: mapping, Help: "drop each file's first N lines",
		set: func(j *Job, v string) error { return setWhole(&j.Input.Delimited.Skip, v, 0, math.MaxInt) }},
	{Name: "comment", Value: "C", In: mapping, Help: "skip lines that start with C", set: setComment},
	{Name: "fields", Value: "N", In: mapping, set: setWidth,
		Help: "fields in a record (default: as in the first); M-N if those after M may be left off"},
	{Name: "ragged", In: mapping, Help: "let records differ in their number of fields",
		set: do(func(j *Job) { j.Input.Delimited.Ragged = true })},
}

var outputFlags = []Flag{
	{Name: "output", Short: "o", Value: "FILE", In: InLocal,
		Help: "replace this file, on success only; .gz and .zst are compressed",
		set:  func(j *Job, v string) error { j.Output = v; return notEmpty(v) }},
	choice("format", "FORMAT", reducing, "tsv (the default), csv, jsonl, table, or state for a later roll-up",
		formatWords(), setFormat),
	{Name: "partials", In: inHosts, Help: "write merged partials, which unlike state do not say what they hold",
		set: do(func(j *Job) { j.Report.Partials = true })},
	{Name: "header-out", In: reducing, Help: "add a header to tsv", set: do(func(j *Job) { j.Report.Header = true })},
	{Name: "precision", Short: "p", Value: "N", In: reducing, Help: "print N decimals, rounding ties away from zero",
		set: func(j *Job, v string) error { return setWhole(&j.Report.Precision, v, 0, maxPrecision) }},
	choice("notation", "", reducing, "java spells doubles as Java does: 1.0E7", notationWords, setNotation),
	{Name: "sort", Value: "LIST", In: reducing,
		Help: "order the results by these columns, each a number or a label, and perhaps :desc",
		set:  func(j *Job, v string) error { j.Sort = append(j.Sort, v); return notEmpty(v) }},
	{Name: "top", Value: "N", In: reducing,
		Help: "keep the first N results; without --sort, those with the largest first statistic",
		set:  func(j *Job, v string) error { return setWhole(&j.Report.Top, v, 0, math.MaxInt) }},
	{Name: "min-count", Value: "N", In: reducing, set: setMinCount,
		Help: "drop keys with fewer than N values in the first value column"},
}

const (
	percentEncoded = "percent-encoded"
	// FlagsFrom is the flag whose value is a file of further arguments, one a line and percent-encoded.
	FlagsFrom = "flags-from"
)

var runningFlags = []Flag{
	{Name: "memory", Value: "SIZE", In: planning, set: setMemory,
		Help: "the budget of each process, such as 64M or 2GiB (default: 512MiB; 64MiB in a Hadoop task)"},
	{Name: "threads", Value: "N", In: planning, Help: "work in N threads (default: all cores, or the task's)",
		set: func(j *Job, v string) error { return setWhole(&j.Threads, v, 1, math.MaxInt) }},
	{Name: "no-combine", In: mapping, Help: "have the mapper write a partial for each record, in input order",
		set: do(func(j *Job) { j.NoCombine = true })},
	{Name: "quiet", Short: "q", In: planning, Help: "print no notices", set: do(func(j *Job) { j.Quiet = true })},
	{Name: "counters", In: planning, Help: "print the counters on standard error",
		set: do(func(j *Job) { j.Counters = true })},
	{Name: "dry-run", In: inHosts, Help: "print the job as a shell command, and do not run it",
		set: do(func(j *Job) { j.DryRun = true })},
	{Name: "cpuprofile", Value: "FILE", In: InMapper | InReducer | InLocal, Help: "write a profile for go tool pprof",
		set: func(j *Job, v string) error { j.CPUProfile = v; return notEmpty(v) }},
	{Name: percentEncoded, In: InMapper | InReducer, set: do(func(*Job) {}),
		Help: "decode %XX in the other flags' values, which Hadoop would split at spaces"},
	{Name: FlagsFrom, Value: "FILE", In: InMapper | InReducer, set: func(*Job, string) error { return nil }},
}

func do(change func(*Job)) func(*Job, string) error {
	return func(j *Job, _ string) error {
		change(j)
		return nil
	}
}

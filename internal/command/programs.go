package command

// role is a set of programs.
type role uint8

const (
	inMapper role = 1 << iota
	inCombiner
	inReducer
	inLocal
	inHadoop

	inScripts = inLocal | inHadoop
	mapping   = inMapper | inScripts
	reducing  = inReducer | inScripts
)

// program is what help, man pages and completions say of a command.
type program struct {
	name     string
	role     role
	summary  string
	operands string
	examples []string
	about    string
}

var programs = []*program{&mapper, &combiner, &reducer, &localScript, &hadoopScript}

const aboutFiles = " With no FILE, or with -, it reads standard input. Files named .gz, .zst or .bz2 are decompressed."

var mapper = program{
	name: "mapper", role: inMapper, summary: "turn records into partial sums and counts", operands: " [FILE...]",
	examples: []string{
		"cat dwell.tsv | mapper | sort | reducer",
		"mapper -k site -v secs -s mean,p95 visits.csv | reducer -s mean,p95",
	},
	about: "Reads records, by default KEY<TAB>NUMBER, combines them in memory and writes partials, KEY<TAB>SUM/COUNT. " +
		"What the flags leave open about a file's layout is inferred and reported, except in a Hadoop task." + aboutFiles,
}

var combiner = program{
	name: "combiner", role: inCombiner, summary: "merge adjacent partials with equal keys", operands: " [FILE...]",
	examples: []string{"mapper --no-combine dwell.tsv | LC_ALL=C sort | combiner | reducer"},
	about:    "Reads partials and writes partials, in the same order, so it may run any number of times. It needs no job flags." + aboutFiles,
}

var reducer = program{
	name: "reducer", role: inReducer, summary: "turn partials into each key's statistics", operands: " [FILE...]",
	examples: []string{
		"mapper dwell.tsv | sort | reducer",
		"reducer -s mean,max --format table mon tue wed",
	},
	about: "Reads partials and writes each key once, in byte order. It takes partials in any order while they fit in --memory, " +
		"and any amount in the order of LC_ALL=C sort. Give it the mapper's --stats; --key and --value only label the columns." + aboutFiles,
}

var localScript = program{
	name: "keystat-local", role: inLocal, summary: "exact statistics for each key, on this machine", operands: " [FILE...]",
	examples: []string{
		"keystat-local dwell.tsv",
		"keystat-local -k site -v secs -s count,mean,p95 -o report.tsv visits.csv",
	},
	about: "Runs mapper, sort and reducer, and leaves out sort when the keys fit in --memory. " +
		"It exits with the code of the first stage that failed, and then prints no results." + aboutFiles,
}

var hadoopScript = program{
	name: "keystat-hadoop", role: inHadoop, summary: "exact statistics for each key, on Hadoop Streaming", operands: " --input PATH --output DIR",
	examples: []string{
		"keystat-hadoop --input /logs/march --output /reports/march --reducers 8",
		"keystat-hadoop --local --input visits.csv --output out -k site -v secs",
	},
	about: "Pins the layout from the head of the first input, ships mapper, combiner and reducer, and submits the job. " +
		"It uses mapred or hadoop from PATH or from HADOOP_HOME/bin. Off Linux, KEYSTAT_LINUX_BIN names a directory of Linux binaries to ship.",
}

// exitCauses is indexed by exit code.
var exitCauses = []string{"done", "I/O failure", "wrong usage", "bad record", "bad partial", "a limit was reached"}

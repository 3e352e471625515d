// Package hadoop reads a Streaming task's environment and speaks its counter protocol.
package hadoop

import (
	"fmt"
	"strconv"
	"strings"
)

// Memory is the default budget in a task, whose container the JVM mostly fills.
const Memory = 64 << 20

// Task is what Hadoop tells a Streaming process about its work.
type Task struct {
	File  string // the input file, if known
	Start int64  // the split's offset in that file
	Cores int

	inputFormat string // the class name
	ignoreKey   string // Hadoop heeds only "true" and "false"
}

// Detect returns the task that this process runs in, or nil outside Hadoop.
func Detect(getenv func(string) string) *Task {
	if getenv("mapreduce_task_attempt_id") == "" {
		return nil
	}
	// An absent number reads as 0: the start of a file, and the least cores.
	start, _ := strconv.ParseInt(getenv("mapreduce_map_input_start"), 10, 64)
	cores, _ := strconv.Atoi(getenv("mapreduce_map_cpu_vcores"))
	return &Task{
		File:        getenv("mapreduce_map_input_file"),
		Start:       start,
		Cores:       max(cores, 1),
		inputFormat: getenv("mapred_input_format_class"),
		ignoreKey:   strings.ToLower(strings.TrimSpace(getenv("stream_map_input_ignoreKey"))),
	}
}

// JoinsFiles reports whether the split may hold several files, of which File
// and Start describe only the first.
func (t *Task) JoinsFiles() bool { return t.inputFormat == combineText }

// CounterLine returns the line for standard error that adds to a job counter.
func CounterLine(name string, amount uint64) string {
	return fmt.Sprintf("reporter:counter:keystat,%s,%d\n", name, amount)
}

//go:build hadoop

package hadooptest

import (
	"os"
	"strings"
	"testing"
)

// The mapper exits while Hadoop is still writing to it, and later splits print notices after its error.
func TestBadRecordFailsTheJob(t *testing.T) {
	s := newJobShell(t)
	s.write("in.tsv", "a\t1\na\t2\na\toops\n"+strings.Repeat("b\t1\nb\tNA\n", 300_000))
	s.submit("--input", "in.tsv", "--counters", "-D", "fs.local.block.size=1000000").exits(3).
		says("failed with code 3", "mapper: left out").endsWith("the job failed on a bad record", "in.tsv:3", `"oops"`)
	if _, err := os.Stat(s.path("out")); err == nil {
		t.Error("the failed job's directory is in the way of another try")
	}
}

// Hadoop reads a task's standard error for counters, and the messages show the column's name and the bad text.
func TestSkippedRecordsAreCountedAndForgeNoCounter(t *testing.T) {
	const forged = "reporter:counter:keystat,records_read,1000"
	s := newJobShell(t)
	s.write("in.tsv", "a\t1\na\t3\nb\t"+forged+"\n"+forged+"\n")
	s.submit("--input", "in.tsv", "--max-bad", "2", "--columns", "key,x\r"+strings.ReplaceAll(forged, ",", `\,`)+"\n").succeeds().
		says(`x\r`+forged, "skipped 2 bad records").counted(counters{"records_read": 4, "records_used": 2, "records_bad": 2})
	s.equal(s.output(1), "a\t2.0\n")
}

func TestOtherHeaderFailsTheJob(t *testing.T) {
	s := newJobShell(t)
	s.write("a.csv", "site,secs,bytes\nx,1,500\n")
	s.write("b.csv", "site,bytes,secs\nx,500,1\n")
	s.submit("--input", "a.csv", "--input", "b.csv", "-v", "secs", "--max-bad", "all").exits(3).endsWith("b.csv:1", "header")
}

func TestQuotedLineBreakFailsTheJob(t *testing.T) {
	s := newJobShell(t)
	s.write("in.csv", "site,secs\nx,1\n\"y\nz\",2\n")
	s.submit("--input", "in.csv").exits(3).endsWith("in.csv:3", "quote")
}

func TestReducerAsCombinerFailsTheJob(t *testing.T) {
	s := newJobShell(t)
	s.stream(nil, "-input", "dwell.tsv", "-mapper", "mapper", "-combiner", "reducer", "-reducer", "reducer").
		exits(1).says("failed with code 4", "mean of means")
}

func TestExistingOutputIsUntouched(t *testing.T) {
	s := newJobShell(t)
	s.write("out/_temporary/kept", "another job's\n")
	s.submit("--input", "dwell.tsv").exits(2).endsWith("the output out exists")
	s.equal(s.read(s.path("out/_temporary/kept")), "another job's\n")
}

func TestMissingInput(t *testing.T) {
	s := newJobShell(t)
	s.submit("--input", "absent.tsv").exits(1).endsWith("cannot read the input absent.tsv")
}

func TestUnknownColumnStopsBeforeTheJob(t *testing.T) {
	s := newJobShell(t)
	s.write("in.csv", "site,secs\nx,1\n")
	s.submit("--input", "in.csv", "-v", "bytes").exits(2).says("secs").endsWith("cannot pin the layout from in.csv")
}

//go:build hadoop

package hadooptest

import (
	"slices"
	"testing"
)

const (
	awkwardName   = `it's "a", $HOME ${user.name} 100% %41 \t é`
	awkwardMarker = ` n/a  'x' \ $1`
	awkwardTable  = "id|" + `"it's ""a"", $HOME ${user.name} 100% %41 \t é"|Größe (g)` + "\n1|x|1\n2|x|2\n3|y|5\n4|y|" + awkwardMarker + "\n"

	// The labels show what reached the reducer.
	awkwardReport = awkwardName + "\tGröße (g)_mean\nx\t1.5\ny\t5.0\n"
)

var awkwardFlags = []string{"-k", `it's "a"\, $HOME ${user.name} 100% %41 \t é`, "-v", "Größe (g)", "--na", awkwardMarker, "--header-out"}

func TestAwkwardFlagsAndPathsArriveIntact(t *testing.T) {
	const input, output = "Jo's $données 100%.psv", "résumé, $1 'x'"
	s := newJobShell(t)
	s.write(input, awkwardTable)
	s.setenv("LC_ALL=C")
	s.submit(slices.Concat(awkwardFlags, []string{"--input", input, "--output", output})...).succeeds().counted(counters{"values_missing": 1})
	s.equal(s.parts(output)[0], awkwardReport)
}

// No escape gets a space or a comma through -files, so the installation's path has both.
func TestInstalledUnderAnAwkwardPath(t *testing.T) {
	for _, name := range []string{"submitted", "pasted"} {
		t.Run(name, func(t *testing.T) {
			s := newJobShell(t)
			s.write("in.psv", awkwardTable)
			script := s.install("Jo's tools, new")
			s.setenv("KEYSTAT_HADOOP_CACHE=" + s.jarCache())
			args := slices.Concat(awkwardFlags, []string{"--local", "--input", "in.psv", "--output", "out"})
			if name == "pasted" {
				// Had the dry run made the output, the pasted job would fail.
				script, args = "sh", []string{"-c", s.run(script, append(args, "--dry-run")...).succeeds().stdout}
			}
			s.run(script, args...).succeeds()
			s.equal(s.parts("out")[0], awkwardReport)
		})
	}
}

func TestHadoopJarSpelling(t *testing.T) {
	s := newJobShell(t)
	s.useClient(s.classpath())
	jar := s.streamingJar(s.classpath())
	s.run("hadoop", append([]string{"jar", jar, "-files", s.binaries(), "-input", "dwell.tsv", "-output", "out"}, plainStages...)...).succeeds()
	s.equal(s.output(1), dwellMeans)
}

//go:build linux

package hadooptest

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// These tests check which command keystat-hadoop runs. What Hadoop does with it
// is for the tests with the tag "hadoop".

// recorder stands where Hadoop's commands would. It notes its name and arguments, and lists no files.
const recorder = "#!/bin/sh\nprintf '%s\\n' \"${0#\"$PWD\"/}\" \"$@\" >called\n"

var job = []string{"--input", "in", "--output", "out"}

// newBareShell has only standard tools on its PATH, and the directory "path".
func newBareShell(t *testing.T) *shell {
	t.Helper()
	t.Parallel()
	s := newShell(t)
	s.write("in", "a\t1\n")
	s.must(os.Mkdir(s.path("path"), 0o755))
	for _, tool := range strings.Fields("awk bash cat dirname grep head ln mkfifo mktemp od readlink rm sed sh tail tee tr wc") {
		path, err := exec.LookPath(tool)
		s.must(err)
		s.must(os.Symlink(path, s.path("path/"+tool)))
	}
	s.setenv("PATH="+s.path("path"), "JAVA_HOME=")
	return s
}

// called returns the words of the last recorded command.
func (s *shell) called() []string {
	s.Helper()
	return strings.Split(strings.TrimSuffix(s.read(s.path("called")), "\n"), "\n")
}

func TestFindsHadoop(t *testing.T) {
	const apacheJar = "home/share/hadoop/tools/lib/hadoop-streaming-3.4.2.jar"
	for _, c := range []struct {
		name, programs, env, flags, want string
	}{
		{name: "mapred on PATH", programs: "path/mapred path/hadoop", want: "path/mapred streaming"},
		{name: "PATH before home", programs: "path/mapred home/bin/mapred", env: "HADOOP_HOME=home", want: "path/mapred streaming"},
		{name: "home", programs: "home/bin/mapred home/bin/hadoop", env: "HADOOP_HOME=home", want: "home/bin/mapred streaming"},
		{name: "jar in home", programs: "path/hadoop", env: "HADOOP_HOME=home", want: "path/hadoop jar " + apacheJar},
		{name: "jar by variable", programs: "path/mapred path/hadoop", env: "HADOOP_STREAMING_JAR=my.jar", want: "path/hadoop jar my.jar"},
		{name: "jar with mapred alone", programs: "path/mapred", flags: "--streaming-jar my.jar", want: "path/mapred org.apache.hadoop.util.RunJar my.jar"},
		{name: "flag before variable", programs: "path/hadoop", env: "HADOOP_STREAMING_JAR=other.jar", flags: "--streaming-jar my.jar", want: "path/hadoop jar my.jar"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newBareShell(t)
			s.write(apacheJar, "")
			s.write("my.jar", "")
			for _, program := range strings.Fields(c.programs) {
				s.writeProgram(program, recorder)
			}
			s.setenv(strings.Fields(c.env)...)
			s.run(s.install("prefix"), append(strings.Fields(c.flags), job...)...).succeeds()
			command, _, _ := strings.Cut(strings.Join(s.called(), " "), " -D ")
			s.equal(command, c.want)
		})
	}
}

func TestRefusesBeforeSubmitting(t *testing.T) {
	for _, c := range []struct {
		name, program, flags string
		code                 int
		message              string
	}{
		{"no Hadoop", "", "", 2, "neither mapred nor hadoop is on PATH or in $HADOOP_HOME/bin; --local runs"},
		{"no Java", "", "--local", 1, "install a JDK"},
		{"no jar", "hadoop", "", 2, "--streaming-jar or HADOOP_STREAMING_JAR"},
		{"wrong jar", "hadoop", "--streaming-jar absent.jar", 2, "no streaming jar at absent.jar"},
		{"csv", "mapred", "--format csv", 2, "--partials"},
		{"table", "mapred", "--format table", 2, "--partials"},
		{"unknown statistic", "mapred", "-s mode", 2, "median"},
		{"no reducers", "mapred", "-D mapreduce.job.reduces=0", 2, "unmerged"},
		{"wider key", "mapred", "-D stream.num.map.output.key.fields=2", 2, "would split groups"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newBareShell(t)
			if c.program != "" {
				s.writeProgram("path/"+c.program, recorder)
			}
			s.run(s.install("prefix"), append(strings.Fields(c.flags), job...)...).exits(c.code).says(c.message)
			if _, err := os.Stat(s.path("called")); err == nil {
				t.Errorf("ran %q", s.called())
			}
		})
	}
}

func TestShipsOnlyLinuxBinaries(t *testing.T) {
	s := newBareShell(t)
	script := s.install("prefix")
	s.writeProgram("path/mapred", recorder)
	for _, stage := range []string{"mapper", "combiner", "reducer"} {
		s.write("darwin/"+stage, "\xcf\xfa\xed\xfe")
		s.write("linux/"+stage, "\x7fELF")
	}

	s.setenv("KEYSTAT_LINUX_BIN=darwin")
	s.run(script, job...).exits(2).endsWith("needs Linux binaries", "KEYSTAT_LINUX_BIN")
	s.setenv("KEYSTAT_LINUX_BIN=absent")
	s.run(script, job...).exits(2).endsWith("cannot find mapper")

	s.setenv("KEYSTAT_LINUX_BIN=linux")
	s.run(script, job...).succeeds()
	words := s.called()
	s.equal(words[slices.Index(words, "-files")+1], s.path("linux/mapper")+","+s.path("linux/combiner")+","+s.path("linux/reducer"))
}

func TestDryRunQuotesForTheShell(t *testing.T) {
	s := newBareShell(t)
	const awkward = `it's "a" $HOME ~ ;\ é`
	s.write(awkward, "site;Body Mass\nx;1,5\n")
	printed := s.run(s.install("prefix"), "--dry-run", "--input", awkward, "--input", "a,b", "--output", "-out", "--reducers", "3",
		"-D", "note="+awkward, "-v", "Body Mass").succeeds().says("cannot find Hadoop")

	s.writeProgram("path/mapred", recorder)
	s.run("sh", "-c", printed.stdout).succeeds()
	bin := s.path("prefix/bin")
	s.equal(strings.Join(s.called(), "\n"), strings.Join([]string{
		"path/mapred", "streaming", "-D", "mapreduce.job.name=keystat", "-D", "note=" + awkward,
		"-files", bin + "/mapper," + bin + "/combiner," + bin + "/reducer",
		"-input", awkward, "-input", `a{\,}b`, "-output", "./-out", "-numReduceTasks", "3",
		"-mapper", "mapper --percent-encoded --delimiter=semicolon --quotes=on --skip=0 --header --columns=site,Body%20Mass" +
			" --fields=2 --decimal=comma --thousands=off --value=Body%20Mass",
		"-combiner", "combiner", "-reducer", "reducer --percent-encoded --value=Body%20Mass",
	}, "\n"))
}

func TestDryRunWarnsOfAnOpenLayout(t *testing.T) {
	s := newBareShell(t)
	s.run(s.install("prefix"), "--dry-run", "--input", "hdfs:///logs", "--output", "out").succeeds().endsWith("the layout is not pinned")
}

//go:build hadoop && linux

package hadooptest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// cluster is HDFS and YARN on loopback, with blocks of 1 MiB.
type cluster struct {
	dir, classpath string
}

func TestCluster(t *testing.T) {
	s := newShell(t)
	c := startCluster(s)
	t.Parallel()
	c.awaitReady(s)
	t.Run("plain invocation", c.testPlainInvocation)
	t.Run("layout from HDFS", c.testLayoutFromHDFS)
	t.Run("killed attempt", c.testKilledAttempt)
	t.Run("bad record", c.testBadRecord)
}

func (c *cluster) testPlainInvocation(t *testing.T) {
	s := c.newClient(t, "/plain.tsv", newShell(t).sample())
	s.run("mapred", append([]string{"streaming", "-files", s.binaries(), "-input", "/plain.tsv", "-output", "/plain"}, plainStages...)...).
		succeeds().counted(counters{"records_read": 14, "keys_written": 6})
	s.equal(s.download("/plain", 1), dwellMeans)
}

func (c *cluster) testLayoutFromHDFS(t *testing.T) {
	const rows = 100_000
	s := c.newClient(t, "/survey.csv", survey(rows))
	r := s.run(s.checkout("scripts/keystat-hadoop"), slices.Concat(surveyFlags, []string{"--input", "/survey.csv", "--output", "/survey", "--reducers", "2"})...)
	r.succeeds().counted(counters{"records_read": rows + 1, "records_skipped": 1}).splits(3, 2)
	s.equal(s.download("/survey", 2), s.local(append(surveyFlags, "in")...))
}

func (c *cluster) testKilledAttempt(t *testing.T) {
	const rows = 200_000
	s := c.newClient(t, "/killed.tsv", awkwardRows(rows))
	s.must(syscall.Mkfifo(s.path("hold"), 0o600))
	wait := s.start("mapred", "streaming", "-D", "mapreduce.map.speculative=false",
		"-files", s.binaries()+","+s.checkout("internal/hadooptest/testdata/cluster/held-mapper"), "-input", "/killed.tsv", "-output", "/killed",
		"-mapper", "held-mapper "+s.dir, "-combiner", "combiner", "-reducer", "reducer")

	// The pipe opens once the attempt waits on it, and the attempt cannot end while it is open.
	var hold *os.File
	s.await("the attempt to start", func() bool {
		hold, _ = os.OpenFile(s.path("hold"), os.O_WRONLY|syscall.O_NONBLOCK, 0)
		return hold != nil
	})
	defer func() { s.must(hold.Close()) }()
	task := regexp.MustCompile(`attempt_\w+_m_000001_`).FindString(s.read(s.path("attempts")))
	s.run("mapred", "job", "-kill-task", task+"0").succeeds()

	r := wait().succeeds()
	r.counted(counters{"records_read": rows, "Launched map tasks": r.splits(3, 1) + 1})
	attempts := strings.Fields(s.read(s.path("attempts")))
	if t.Logf("attempts: %s", attempts); !slices.Contains(attempts, task+"1") {
		t.Errorf("%s0 was not retried", task)
	}
	s.equal(s.download("/killed", 1), s.local("in"))
}

func (c *cluster) testBadRecord(t *testing.T) {
	s := c.newClient(t, "/bad.tsv", "a\t1\na\t2\na\toops\n")
	r := s.run(s.checkout("scripts/keystat-hadoop"), "--input", "/bad.tsv", "--output", "/bad", "--streaming-jar", s.streamingJar(c.classpath),
		"-D", "mapreduce.job.maps=1", "-D", "mapreduce.map.maxattempts=2")
	r.exits(3).endsWith("the job failed on a bad record", "yarn logs -applicationId application_")

	// These are the files that "yarn logs" would show.
	application := regexp.MustCompile(`-applicationId (\w+)`).FindStringSubmatch(r.stderr)[1]
	logs := ""
	s.must(filepath.WalkDir(c.dir, func(path string, _ fs.DirEntry, _ error) error {
		if strings.Contains(path, application) && filepath.Base(path) == "stderr" {
			logs += s.read(path)
		}
		return nil
	}))
	if !regexp.MustCompile(`mapper: hdfs://\S+/bad.tsv:3: .*"oops"`).MatchString(logs) {
		t.Errorf("the logs of %s lack the cause:\n%s", application, logs)
	}
}

func startCluster(s *shell) *cluster {
	s.Helper()
	sources := s.checkout("internal/hadooptest/testdata/cluster")
	jars := jarDirectory(s.classpath(sources+"/pom.xml")) + "/*"
	s.write("manifest", "Premain-Class: LoopbackAgent\nCan-Retransform-Classes: true\n")
	s.write("conf/log4j.properties", s.read(s.checkout("scripts/hadoop/conf/log4j.properties")))
	home := s.javaHome()
	s.run(home+"/bin/javac", "-proc:none", "-cp", jars, "-d", "classes", sources+"/MiniCluster.java", sources+"/LoopbackAgent.java").succeeds()
	s.run(home+"/bin/jar", "cfm", "cluster.jar", "manifest", "-C", "classes", ".").succeeds()

	options := quickJVM + " -javaagent:" + s.path("cluster.jar") + " --add-opens=java.base/java.lang=ALL-UNNAMED"
	daemons := exec.Command(home+"/bin/java", append(strings.Fields(options), "-Djava.io.tmpdir="+s.dir, "-cp", jars, "MiniCluster", "conf", options)...)
	log, err := os.Create(s.path("log"))
	s.must(err)
	daemons.Dir, daemons.Env, daemons.Stdout, daemons.Stderr = s.dir, append(s.env, "JAVA_HOME="+home), log, log
	lifeline, err := daemons.StdinPipe()
	s.must(err)
	s.must(daemons.Start())
	s.must(log.Close())
	s.Cleanup(func() {
		s.must(lifeline.Close())
		if err := daemons.Wait(); err != nil || s.Failed() {
			text := s.read(s.path("log"))
			s.Errorf("the cluster (exit: %v) ended its log with:\n%s", err, text[max(len(text)-8000, 0):])
		}
	})
	return &cluster{dir: s.dir, classpath: s.path("conf") + ":" + jars}
}

func (c *cluster) awaitReady(s *shell) {
	s.Helper()
	s.await("the cluster to start", func() bool {
		log := s.read(s.path("log"))
		if strings.Contains(log, "\nfailed\n") {
			s.Fatal("the cluster did not start")
		}
		return strings.Contains(log, "\nready\n")
	})
}

// newClient writes the text as the file "in", and copies it to HDFS.
func (c *cluster) newClient(t *testing.T, remote, text string) *shell {
	t.Helper()
	s := newShell(t)
	s.useClient(c.classpath)
	s.write("in", text)
	s.run("hadoop", "fs", "-put", "in", remote).succeeds()
	return s
}

// download returns the sorted lines of a job's output in HDFS.
func (s *shell) download(remote string, reducers int) string {
	s.Helper()
	s.run("hadoop", "fs", "-get", remote, "out").succeeds()
	return s.output(reducers)
}

func (s *shell) await(what string, happened func() bool) {
	s.Helper()
	for deadline := time.Now().Add(commandLimit); !happened(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

package cluster

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"keystat/internal/fault"
)

// briefJVM suits a process that is too short to gain from the optimising compiler.
var briefJVM = []string{"-XX:TieredStopAtLevel=1"}

// localHadoop is a JDK and Hadoop's jars.
type localHadoop struct {
	java string
	jars string // the directory
}

func findLocalHadoop(ctx context.Context, say func(string, ...any)) (localHadoop, error) {
	name := "java"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		name = home + "/bin/java"
	}
	java := findCommand(name)
	if java == "" {
		return localHadoop{}, fault.IO.Errorf("cannot find %s: install a JDK, or set JAVA_HOME", name)
	}
	jars, err := findJars(ctx, localPOM, say)
	return localHadoop{java, jars}, err
}

func classpath(jars string) string {
	return filepath.Join(jars, settingsJar) + ":" + filepath.Join(jars, "*")
}

// command returns a JVM that runs a class.
func (h localHadoop) command(ctx context.Context, options []string, class string, args []string) *exec.Cmd {
	return newCommand(ctx, slices.Concat([]string{h.java, "-cp", classpath(h.jars)}, options, []string{class}, args)...)
}

package command

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"keystat/internal/fault"
	"keystat/internal/source"
)

// runPlan reads a script's command line for it, so that the scripts have no
// flag definitions of their own. It prints bash for the script to evaluate.
func runPlan(script *program, args []string) int {
	var p plan
	s, text, err := parse(script, args, nil)
	switch {
	case err != nil:
	case s == nil:
		p.lines = []string{"printf %s " + shellWords([]string{text}), "exit"}
	case script == &localScript:
		err = p.forLocal(s)
	default:
		p.forHadoop(s)
	}
	if err == nil {
		err = printAll(strings.Join(p.lines, "\n") + "\n")
	}
	return (&console{name: script.name}).exitCode(err)
}

type plan struct{ lines []string }

func (p *plan) set(name string, value any) {
	text := shellWords([]string{fmt.Sprint(value)})
	if array, isArray := value.([]string); isArray {
		text = "(" + shellWords(array) + ")"
	}
	p.lines = append(p.lines, name+"="+text)
}

// flagsFor returns the given flags that a stage takes.
func (s *settings) flagsFor(stage role) (args []string) {
	for _, flag := range s.given {
		switch {
		case flag.in&stage == 0:
		case flag.value == "":
			args = append(args, "--"+flag.name)
		default:
			args = append(args, "--"+flag.name+"="+flag.text)
		}
	}
	return args
}

func (p *plan) forLocal(s *settings) error {
	const leastSortBytes = 16 << 20
	p.set("mapper_args", append(append(s.flagsFor(inMapper), "--"), s.files...))
	p.set("reducer_args", s.flagsFor(inReducer))
	p.set("sort_memory", fmt.Sprintf("%dK", max(s.memory, leastSortBytes)>>10))
	p.set("describe", s.describe)
	p.set("no_combine", s.noCombine)
	p.set("partials", s.partials)
	if s.output == "" || s.output == "-" {
		return nil
	}
	return p.forOutput(s.output)
}

// forOutput says how -o is written, which the stat commands of Linux and macOS share no way to ask.
func (p *plan) forOutput(path string) error {
	mode := "=rw" // what the umask allows
	info, err := os.Stat(path)
	switch {
	case err != nil && !os.IsNotExist(err):
		return fault.IO.Errorf("cannot write %s: %w", path, source.Cause(err))
	case strings.HasSuffix(path, "/") || err == nil && info.IsDir():
		return fault.IO.Errorf("cannot write %s: it is a directory", path)
	case err != nil:
	case info.Mode().IsRegular():
		mode = strconv.FormatUint(uint64(info.Mode().Perm()), 8)
	default: // a device or a pipe must not be replaced
		p.set("output", path)
		return nil
	}
	// Stat has ruled out a loop. The file that a link leads to need not exist yet.
	for target, err := os.Readlink(path); err == nil; target, err = os.Readlink(path) {
		if directory, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = directory + target
		}
		path = target
	}
	if !filepath.IsAbs(path) {
		path = "./" + path
	}
	p.set("output", path)
	p.set("output_mode", mode)
	return nil
}

func (p *plan) forHadoop(s *settings) {
	reduce := streamingCommand(&reducer, s)
	if s.partials {
		reduce = combiner.name
	}
	p.set("inputs", s.files)
	p.set("output", s.output)
	if s.reducers > 0 {
		p.set("reducers", s.reducers)
	}
	p.set("defines", s.defines)
	p.set("dry_run", s.dryRun)
	p.set("local_mode", s.localMode)
	p.set("streaming_jar", cmp.Or(s.streamingJar, os.Getenv("HADOOP_STREAMING_JAR")))
	p.set("layout_pinned", s.has("delimiter") && (s.has("no-header") || s.has("columns")))
	p.set("mapper_args", s.flagsFor(inMapper))
	p.set("mapper_command", streamingCommand(&mapper, s))
	p.set("reducer_command", reduce)
}

// streamingCommand spells a stage's command so that it survives Streaming,
// which cuts words at spaces and quotes and has no escape for them.
func streamingCommand(stage *program, s *settings) string {
	var command strings.Builder
	for _, arg := range s.flagsFor(stage.role) {
		command.WriteByte(' ')
		for _, b := range []byte(arg) {
			if strings.IndexByte(alphanumerics+"_-.,:=", b) >= 0 {
				command.WriteByte(b)
			} else {
				fmt.Fprintf(&command, "%%%02X", b)
			}
		}
	}
	if strings.Contains(command.String(), "%") {
		return stage.name + " --" + percentEncoded + command.String()
	}
	return stage.name + command.String()
}

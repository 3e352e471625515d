// Package command is the face of keystat's five programs: flags, help, messages and exit codes.
package command

import (
	"fmt"
	"os"
	"runtime/debug"

	"keystat/internal/fault"
	"keystat/internal/hadoop"
	"keystat/internal/source"
)

// version is set by the Makefile.
var version = "devel"

// Mapper runs the mapper and returns its exit code.
func Mapper(args []string) int {
	if len(args) > 1 && args[0] == "--plan" {
		for _, script := range []*program{&localScript, &hadoopScript} {
			if args[1] == script.name {
				return runPlan(script, args[2:])
			}
		}
	}
	return runStage(&mapper, args, runMapper)
}

// Combiner runs the combiner and returns its exit code.
func Combiner(args []string) int { return runStage(&combiner, args, runCombiner) }

// Reducer runs the reducer and returns its exit code.
func Reducer(args []string) int { return runStage(&reducer, args, runReducer) }

// process is one run of a stage.
type process struct {
	*settings
	*console
	task   *hadoop.Task
	inputs *source.List
}

func runStage(p *program, args []string, run func(*process) error) int {
	task, messages := hadoop.Detect(os.Getenv), &console{name: p.name}
	s, text, err := parse(p, args, task)
	switch {
	case err != nil:
		return messages.exitCode(err)
	case s == nil:
		return messages.exitCode(printAll(text))
	}
	// The tables keep to the budget; this makes the collector keep garbage within the allowance.
	const allowance = 28 << 20
	debug.SetMemoryLimit(int64(s.memory) + allowance)
	source.WidenPipe(os.Stdout)
	inputs := &source.List{Names: s.files, Stdin: os.Stdin}
	if task != nil && p == &mapper {
		inputs.StdinName = task.File
	}
	if err = run(&process{s, messages, task, inputs}); err == nil {
		err = closeStdout()
	}
	return messages.exitCode(err)
}

// stdout says in its errors which file is meant.
type stdout struct{}

func (stdout) Write(data []byte) (int, error) {
	n, err := os.Stdout.Write(data)
	return n, outputFailure(err)
}

// closeStdout catches what a network file system reports only now.
func closeStdout() error { return outputFailure(os.Stdout.Close()) }

func outputFailure(err error) error {
	if err == nil {
		return nil
	}
	return fault.IO.Errorf("cannot write the output: %w", source.Cause(err))
}

func printAll(text string) error {
	if _, err := fmt.Fprint(stdout{}, text); err != nil {
		return err
	}
	return closeStdout()
}

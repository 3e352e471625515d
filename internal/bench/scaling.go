package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func (b *bench) scaling() {
	input := b.file(few)
	same := []*trial{
		{name: "from a file", command: local + `"$in"`, input: input},
		{name: "from a pipe", command: `cat "$in" | ` + local, input: input},
		{name: "one thread", command: local + `--threads 1 "$in"`, input: input},
	}
	tenTimes := &trial{name: "ten times the rows", command: local + `"$in"`, input: b.file(workload{name: "few-times-ten", rows: 10 * few.rows, row: few.row})}
	b.measure(append(same, tenTimes)...)
	for _, t := range same[1:] {
		checkAgreement(same[0], t)
	}
	printRelative("few", append(same, tenTimes)...)
}

func (b *bench) shapes() {
	var trials []*trial
	for _, w := range shapes {
		input := b.file(w)
		name := fmt.Sprintf("%s (%d MB)", w.name, must(os.Stat(input)).Size()/1e6)
		trials = append(trials, &trial{name: name, command: local + `"$in"`, input: input})
	}
	b.measure(trials...)
	printRelative("5M rows", trials...)
}

func (b *bench) memory() {
	input := b.file(many)
	var budgets []*trial
	for _, budget := range []string{"512MiB", "128MiB", "64MiB", "16MiB"} {
		budgets = append(budgets, &trial{name: budget, command: local + `--memory ` + budget + ` "$in"`, input: input})
	}
	b.measure(budgets...)
	for _, t := range budgets[1:] {
		checkAgreement(budgets[0], t)
	}
	printRelative("many, by --memory", budgets...)

	stages := []*trial{
		{name: "mapper", command: `mapper --memory 64MiB "$in" >"$out"`},
		{name: "sort", command: `sort -S 64M "$in" >"$out"`},
		{name: "combiner", command: `combiner "$in" >"$out"`},
		{name: "reducer", command: `reducer --memory 64MiB "$in" >"$out"`},
	}
	printHeader("many, --memory 64MiB", "MiB")
	for _, t := range stages {
		t.input, t.output = input, filepath.Join(b.dir, "result-"+t.name)
		b.run(t)
		input = t.output
		fmt.Printf("| %s | %d |\n", t.name, t.peakMiB)
	}
	checkAgreement(budgets[0], stages[len(stages)-1])
}

package main

import (
	"fmt"
	"slices"
)

const local = `keystat-local -o "$out" `

// peer is another program's commands for two-column input and for the csv workload.
type peer struct{ name, probe, install, pairs, csv string }

func (b *bench) allPeers() []peer {
	python := func(name, module string) peer {
		run := "python3 internal/bench/peers.py " + module
		return peer{name, "python3 -c 'import " + module + "'",
			fmt.Sprintf("python3 -m venv %[1]s/venv && %[1]s/venv/bin/pip install %s", b.dir, module),
			run + ` pairs "$in" "$out"`, run + ` csv "$in" "$out"`}
	}
	// Neither mawk nor datamash reads quoted fields.
	return []peer{
		python("DuckDB", "duckdb"),
		python("Polars", "polars"),
		{name: "mawk", probe: "command -v mawk", install: "apt-get install mawk, or brew install mawk",
			pairs: `mawk -F '\t' '{ sum[$1] += $2; n[$1]++ } END { for (k in n) printf "%s\t%.17g\n", k, sum[k] / n[k] }' "$in" | sort >"$out"`},
		{name: "datamash", probe: "command -v datamash", install: "apt-get install datamash, or brew install datamash",
			pairs: `datamash --sort --group 1 mean 2 <"$in" >"$out"`},
	}
}

func (b *bench) peers() {
	workloads := slices.DeleteFunc([]workload{few, many, doubles, csv}, func(w workload) bool { return !b.wants(w.name) })
	if len(workloads) == 0 {
		return
	}
	peers := slices.DeleteFunc(b.allPeers(), func(p peer) bool { return !b.works(p.probe, p.name+" is absent; to install it: "+p.install) })
	header := []string{"workload", "keystat-local"}
	for _, p := range peers {
		header = append(header, p.name)
	}
	printHeader(header...)
	for _, w := range workloads {
		fmt.Println(b.compare(w, peers))
	}
}

func (b *bench) compare(w workload, peers []peer) string {
	input := b.file(w)
	ours := &trial{name: "keystat", command: local + `"$in"`, input: input}
	if w.header != "" {
		ours.command += " -k region,product -v price,quantity -s mean,stddev"
	}
	trials := []*trial{ours}
	for _, p := range peers {
		theirs := &trial{name: p.name, command: p.pairs, input: input}
		if w.header != "" {
			theirs.command = p.csv
		}
		trials = append(trials, theirs)
	}
	b.measure(slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.command == "" })...)
	row := fmt.Sprintf("| %s | %.2f s, %d MiB |", w.name, ours.seconds, ours.peakMiB)
	for _, t := range trials[1:] {
		if t.command == "" {
			row += " |"
			continue
		}
		checkAgreement(ours, t)
		row += fmt.Sprintf(" **%.1f×** (%.2f s, %d MiB) |", t.seconds/ours.seconds, t.seconds, t.peakMiB)
	}
	return row
}

package main

import "path/filepath"

// hadoop compares three jobs in local mode. The one that counts lines shows what Streaming itself costs.
func (b *bench) hadoop() {
	if !b.works("command -v javac && command -v mvn", "the Hadoop jobs need a JDK and Maven") {
		return
	}
	b.run(&trial{output: filepath.Join(b.dir, "classes"),
		command: `scripts/hadoop/classpath >"$dir/classpath" && javac -cp "$(<"$dir/classpath")" -d "$out" internal/bench/java/MeanJob.java`})
	input := b.file(few)
	jobs := []*trial{
		{name: "keystat-hadoop --local", command: `keystat-hadoop --local --input "$in" --output "$out"`, input: input},
		{name: "Java, with a combiner", command: `java -Djava.io.tmpdir="$dir" -cp "$(<"$dir/classpath"):$dir/classes" MeanJob "$in" "$out"`, input: input},
		{name: "streaming `wc -l`", command: `scripts/hadoop/streaming -input "$in" -output "$out" -mapper 'wc -l' -reducer cat`, input: input},
	}
	b.measure(jobs...)
	jobs[0].output += "/part-00000"
	jobs[1].output += "/part-r-00000"
	checkAgreement(jobs[0], jobs[1])
	printRelative("few, on Hadoop", jobs...)
}

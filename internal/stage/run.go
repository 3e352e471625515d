package stage

import (
	"bytes"
	"io"

	"golang.org/x/sys/cpu"

	"keystat/internal/report"
	"keystat/internal/slab"
	"keystat/internal/summary"
)

// Run reads records and writes results. It writes nothing until it has read all its input.
func Run(feed Feed, out io.Writer, o MapOptions, form report.Options) (Counts, error) {
	var file scratch
	defer file.close()
	specs := o.Shape.Columns
	workers, budget := affordable(o.Threads, o.Memory)
	spilled := &buckets{scratch: &file, specs: specs}
	shared, err := gather(feed, specs, workers, budget, overflow{spilled.addGroups, spilled.newRecordWriter})
	if err != nil {
		return Counts{}, err
	}
	var groups sequence[report.Group]
	partials, spare := shared.groups(), budget/2
	if shared.spilled.Load() == 0 {
		spare = budget - int(shared.bytes.Load())
		groups, err = sortedGroups(shared.tables(), workers)
	} else if err = shared.spillAll(workers); err == nil {
		groups, err = sortedSpills(spilled, workers, budget)
	}
	if err != nil {
		return Counts{}, err
	}
	counts, err := newResults(form, &file, out, workers).finish(groups, spare)
	counts.Partials = partials
	return counts, err
}

// sortedSpills returns each key's group once. Reading them takes half of the memory.
func sortedSpills(spilled *buckets, workers, memory int) (sequence[report.Group], error) {
	sorted := &runs{scratch: spilled.scratch, rewrite: func(merged sequence[pair], into *run) error {
		return storeGroups(joinGroups(merged, spilled.specs), into)
	}}
	if err := spilled.sort(sorted, workers, memory); err != nil {
		return sequence[report.Group]{}, err
	}
	merged, err := sorted.merged(workers, memory/2)
	return joinGroups(merged, spilled.specs), err
}

// joinGroups merges the summaries of the pairs that have equal keys.
func joinGroups(pairs sequence[pair], specs []summary.Spec) sequence[report.Group] {
	joiners := make([]joiner, pairs.workers)
	read := func(worker, r int, visit func(*report.Group) error) error {
		j := &joiners[worker]
		if j.group.Columns == nil {
			j.group = report.Group{Key: slab.Private[byte](0), Columns: newColumns(specs, paddedKeys)}
		}
		j.visit = visit
		if err := pairs.read(worker, r, j.add); err != nil {
			return err
		}
		return j.endGroup()
	}
	return sequence[report.Group]{ranges: pairs.ranges, workers: pairs.workers, mayFail: true, read: read}
}

// paddedKeys is the room that keeps one worker's group out of another's cache line.
const paddedKeys = 16

// joiner is one worker's state in joinGroups.
type joiner struct {
	group report.Group
	open  bool
	visit func(*report.Group) error
	_     cpu.CacheLinePad
}

func (j *joiner) add(p *pair) error {
	if !j.open || !bytes.Equal(p.key, j.group.Key) {
		if err := j.endGroup(); err != nil {
			return err
		}
		j.group.Key, j.open = append(j.group.Key[:0], p.key...), true
	}
	return mergeStored(j.group.Columns, 0, p.data)
}

func (j *joiner) endGroup() error {
	if !j.open {
		return nil
	}
	j.open = false
	defer clearGroups(j.group.Columns, 1)
	if err := checkGroup(j.group.Columns, 0); err != nil {
		return err
	}
	return j.visit(&j.group)
}

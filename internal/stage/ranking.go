package stage

import (
	"bytes"
	"errors"

	"golang.org/x/sys/cpu"

	"keystat/internal/keyset"
	"keystat/internal/report"
)

// ranking sorts rows by their ranks, which are distinct, and may keep only the first few.
// Each worker piles up rows of its own, and spills them as a run when they pass its share of the memory.
type ranking struct {
	top     int
	memory  int
	piles   []pile
	spilled runs
}

// pile is one worker's rows.
type pile struct {
	ranks keyset.List
	rows  []byte
	ends  []int
	// cutoff, unless it is nil, is a rank at or before which there are rows enough for the top.
	cutoff []byte
	_      cpu.CacheLinePad
}

func newRanking(file *scratch, workers, top int) *ranking {
	r := &ranking{top: top, memory: leastBytes, piles: make([]pile, workers)}
	r.spilled = runs{scratch: file, rewrite: func(merged sequence[pair], into *run) error {
		return storePairs(firstOf(merged, top), into)
	}}
	return r
}

// allow lets the ranking use more memory.
func (r *ranking) allow(memory int) { r.memory = max(r.memory, memory) }

// admits reports whether a row of some rank may be among those kept.
func (r *ranking) admits(worker int, rank []byte) bool {
	cutoff := r.piles[worker].cutoff
	return r.top != 0 && (cutoff == nil || bytes.Compare(rank, cutoff) < 0)
}

func (r *ranking) add(worker int, rank, row []byte) error {
	const fewRows = 1024
	p := &r.piles[worker]
	p.add(rank, row)
	// Arrays that grow leave garbage, which is why half of the memory counts as full.
	full := p.bytes() > r.memory/len(r.piles)/2
	if extra := p.ranks.Len() - r.top; r.top != report.AllRows && extra > 0 && extra >= max(r.top, fewRows) {
		return p.keepFirst(r.top)
	}
	if full {
		return r.spill(p)
	}
	return nil
}

func (r *ranking) spill(p *pile) error {
	defer p.clear()
	return r.spilled.add(func(into *run) error {
		return storePairs(firstOf(sortPiles([]*pile{p}, 1), r.top), into)
	})
}

// sorted returns the rows that are kept, each as the data of a pair.
func (r *ranking) sorted() (sequence[pair], error) {
	workers := len(r.piles)
	if len(r.spilled.all) == 0 {
		piles := make([]*pile, workers)
		for i := range piles {
			piles[i] = &r.piles[i]
		}
		return firstOf(sortPiles(piles, workers), r.top), nil
	}
	if err := inParallel(workers, workers, func(_, i int) error { return r.spill(&r.piles[i]) }); err != nil {
		return sequence[pair]{}, err
	}
	r.piles = nil
	merged, err := r.spilled.merged(workers, r.memory)
	return firstOf(merged, r.top), err
}

func (p *pile) add(rank, row []byte) {
	p.ranks.Add(rank)
	p.rows = append(p.rows, row...)
	p.ends = append(p.ends, len(p.rows))
}

func (p *pile) row(id uint32) []byte {
	if id == 0 {
		return p.rows[:p.ends[0]]
	}
	return p.rows[p.ends[id-1]:p.ends[id]]
}

func (p *pile) bytes() int {
	const perRow = keyset.OrderBytes + 8
	return p.ranks.UsedBytes() + len(p.rows) + perRow*len(p.ends)
}

func (p *pile) clear() {
	p.ranks.Clear()
	p.rows, p.ends = p.rows[:0], p.ends[:0]
}

// keepFirst drops all rows but the first n, of which there is at least one.
func (p *pile) keepFirst(n int) error {
	var kept pile
	err := firstOf(sortPiles([]*pile{p}, 1), n).read(0, 0, func(row *pair) error {
		kept.add(row.key, row.data)
		return nil
	})
	kept.cutoff = kept.ranks.AppendKey(nil, uint32(n-1))
	*p = kept
	return err
}

func sortPiles(piles []*pile, workers int) sequence[pair] {
	lists := make([]*keyset.List, len(piles))
	for i, p := range piles {
		lists[i] = &p.ranks
	}
	sorted := sortedRefs(lists, workers)
	read := func(worker, r int, visit func(*pair) error) error {
		var buffer keyset.Buffer
		var row pair
		return sorted.read(worker, r, func(refs *[]keyset.Ref) error {
			for _, ref := range *refs {
				p := piles[ref.List]
				row = pair{p.ranks.View(&buffer, ref.ID), p.row(ref.ID)}
				if err := visit(&row); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return sequence[pair]{ranges: sorted.ranges, workers: sorted.workers, read: read}
}

var errEnough = errors.New("no more rows are wanted")

// firstOf cuts a sequence short, unless n is report.AllRows. Counting takes a single range.
func firstOf(all sequence[pair], n int) sequence[pair] {
	if n == report.AllRows {
		return all
	}
	read := func(_, _ int, visit func(*pair) error) (err error) {
		left := n
		for r := 0; r < all.ranges && err == nil; r++ {
			err = all.read(0, r, func(p *pair) error {
				if left == 0 {
					return errEnough
				}
				left--
				return visit(p)
			})
		}
		if errors.Is(err, errEnough) {
			return nil
		}
		return err
	}
	return sequence[pair]{ranges: 1, workers: 1, mayFail: all.mayFail, read: read}
}

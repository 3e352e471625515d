package summary

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"keystat/internal/decimal"
	"keystat/internal/slab"
)

// ExactValues is the most distinct values for which quantiles are exact.
const ExactValues = 1000

// histograms is the part that quantiles are read from.
type histograms struct {
	all       []histogram
	heapBytes int
}

func (hs *histograms) Resize(n int) { hs.all = slab.Resize(hs.all, n) }

func (hs *histograms) Clear(n int) {
	clear(hs.all[:n])
	hs.heapBytes = 0
}

func (hs *histograms) Bytes() int { return slab.Bytes(hs.all) + hs.heapBytes }

func (hs *histograms) add(ids []uint32, values, _ *decimal.Values) {
	slab.Prefetch(hs.all, ids)
	for i, id := range ids {
		if value, present := values.At(i); present {
			h := &hs.all[id]
			before := h.bytes()
			h.count(value, 1)
			hs.heapBytes += h.bytes() - before
		}
	}
}

func (hs *histograms) merge(id uint32, s *Summary) {
	h := &hs.all[id]
	before := h.bytes()
	if s.Cut && !h.cut {
		h.cutValues()
	}
	for _, bin := range s.Bins {
		h.count(bin.Value, bin.Count)
	}
	hs.heapBytes += h.bytes() - before
}

func (hs *histograms) load(id uint32, s *Summary) {
	h := &hs.all[id]
	s.Bins, s.Cut = h.appendBins(s.Bins[:0]), h.cut
	slices.SortFunc(s.Bins, func(a, b Bin) int { return a.Value.Cmp(b.Value) })
}

// histogram counts each distinct value. Past ExactValues of them it is cut for
// good: it then counts values by their first three digits. Whether it is cut,
// and what it holds, depends only on the values, not on their order or grouping.
type histogram struct {
	slots    []slot         // open addressing; the length is a power of two
	big      map[string]Bin // values that no word holds, by canonical spelling
	used     int32
	bigBytes int32
	cut      bool
}

type slot struct {
	value decimal.Word
	count int64 // 0 marks a free slot
}

var slotSeed = rand.Uint64()

func (h *histogram) bytes() int { return slab.Bytes(h.slots) + int(h.bigBytes) }

func (h *histogram) count(value decimal.Decimal, times int64) {
	if h.cut {
		h.countWord(value.ThreeDigits(), times)
		return
	}
	if word, fits := value.Reduced(); fits {
		h.countWord(word, times)
	} else {
		h.countBig(value, times)
	}
	if int(h.used)+len(h.big) > ExactValues {
		h.cutValues()
	}
}

func (h *histogram) countWord(value decimal.Word, times int64) {
	if int(h.used)*4 >= len(h.slots)*3 {
		h.grow()
	}
	hi, lo := bits.Mul64(uint64(value.Coef)^uint64(value.Exp)<<48^slotSeed, 0x9e3779b97f4a7c15)
	mask := uint64(len(h.slots) - 1)
	for at := (hi ^ lo>>32) & mask; ; at = (at + 1) & mask {
		s := &h.slots[at]
		if s.count == 0 {
			s.value = value
			h.used++
		}
		if s.value == value {
			s.count += times
			return
		}
	}
}

func (h *histogram) grow() {
	old := h.slots
	h.slots, h.used = make([]slot, max(2*len(old), 4)), 0
	for _, s := range old {
		if s.count != 0 {
			h.countWord(s.value, s.count)
		}
	}
}

func (h *histogram) countBig(value decimal.Decimal, times int64) {
	const mapBytes, entryBytes = 512, 112
	if h.big == nil {
		h.big, h.bigBytes = map[string]Bin{}, mapBytes
	}
	spelling := value.String()
	bin, seen := h.big[spelling]
	if !seen {
		bin.Value = value
		h.bigBytes += int32(entryBytes + len(spelling) + value.HeapBytes())
	}
	bin.Count += times
	h.big[spelling] = bin
}

func (h *histogram) cutValues() {
	bins := h.appendBins(nil)
	*h = histogram{cut: true}
	for _, bin := range bins {
		h.count(bin.Value, bin.Count)
	}
}

func (h *histogram) appendBins(bins []Bin) []Bin {
	bins = slices.Grow(bins, int(h.used)+len(h.big))
	for _, s := range h.slots {
		if s.count != 0 {
			bins = append(bins, Bin{s.value.Decimal(), s.count})
		}
	}
	for _, bin := range h.big {
		bins = append(bins, bin)
	}
	return bins
}

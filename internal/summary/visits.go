package summary

import (
	"iter"
	"slices"

	"keystat/internal/batch"
	"keystat/internal/decimal"
	"keystat/internal/fault"
	"keystat/internal/slab"
)

// visits is the part that holds each key's visits, as intervals that lie more
// than the gap apart. They depend only on which events there are.
//
// Nearly all times fit the spans of a timeline. A key's other intervals, which
// are too fine or too far from 1970, are kept beside it as decimals.
type visits struct {
	gap      decimal.Decimal
	gapNanos int64

	timelines []timeline
	pages     pageStore
	scratch   []span

	unusual      map[uint32]*unusualIntervals
	unusualBytes int
}

type unusualIntervals struct {
	intervals []interval
	tidied    int // their number when they were last sorted and joined
	heapBytes int // of their numbers
}

// stackSpans is how many spans a call that may run in parallel can unpack without allocating.
const stackSpans = 128

func newVisits(spec Spec) state {
	return &visits{gap: spec.Gap.Decimal(), gapNanos: gapNanos(spec.Gap.Decimal())}
}

func (v *visits) Resize(n int) { v.timelines = slab.Resize(v.timelines, n) }

func (v *visits) Clear(n int) {
	clear(v.timelines[:n])
	v.pages.clear()
	v.unusual, v.unusualBytes = nil, 0
	if cap(v.scratch) > stackSpans {
		v.scratch = nil
	}
}

func (v *visits) Bytes() int {
	return slab.Bytes(v.timelines) + v.pages.bytes() + slab.Bytes(v.scratch) + v.unusualBytes
}

// Prefetch readies the newest pages too, since a statistic reads them all.
func (v *visits) Prefetch(ids []uint32) {
	slab.Prefetch(v.timelines, ids)
	if v.pages.bytes() <= slab.CacheBytes {
		return
	}
	var buffer [prefetchRows]uint32
	for some := range slices.Chunk(ids, prefetchRows) {
		numbers := buffer[:len(some)]
		for i, id := range some {
			numbers[i] = v.timelines[id].page.older
		}
		v.pages.prefetch(numbers)
	}
}

func (v *visits) add(ids []uint32, values *batch.Column, _ *decimal.Values) error {
	slab.Prefetch(v.timelines, ids)
	words := values.Numbers.Words[:len(ids)]
	for i, id := range ids {
		if at, ok := wordNanos(words[i]); ok {
			v.addSpan(id, span{at, at})
		} else if at, present := values.Numbers.At(i); present {
			v.addInterval(id, interval{at, at})
		}
		// Untidy spans are at most about twice as many as the visits that they once made.
		if int(v.timelines[id].size)/3 > maxEntries {
			return errEntryLimit("visits")
		}
	}
	return nil
}

func (v *visits) addSpan(id uint32, s span) {
	t := &v.timelines[id]
	t.add(s, v.gapNanos, &v.pages)
	if t.needsTidying() {
		v.scratch = v.joined(id, v.scratch)
		t.replace(v.scratch, v.gapNanos, &v.pages)
	}
}

func (v *visits) addInterval(id uint32, in interval) {
	if s, ok := in.span(); ok {
		v.addSpan(id, s)
		return
	}
	const entryBytes, few = 96, 8
	u := v.unusual[id]
	if u == nil {
		if v.unusual == nil {
			v.unusual = map[uint32]*unusualIntervals{}
		}
		u = &unusualIntervals{}
		v.unusual[id] = u
		v.unusualBytes += entryBytes
	}
	v.unusualBytes -= slab.Bytes(u.intervals) + u.heapBytes
	u.intervals = append(u.intervals, in)
	u.heapBytes += in.first.HeapBytes() + in.last.HeapBytes()
	if len(u.intervals) >= 2*u.tidied+few {
		u.tidy(v.gap)
	}
	v.unusualBytes += slab.Bytes(u.intervals) + u.heapBytes
}

func (u *unusualIntervals) tidy(gap decimal.Decimal) {
	joined := joinIntervals(u.intervals, gap)
	clear(u.intervals[len(joined):])
	*u = unusualIntervals{intervals: joined, tidied: len(joined)}
	for _, in := range joined {
		u.heapBytes += in.first.HeapBytes() + in.last.HeapBytes()
	}
}

func (v *visits) merge(id uint32, from state, fromID uint32) error {
	other := from.(*visits)
	if other.gap != v.gap {
		return fault.BadPartial.Errorf("visits with a --gap of %v seconds cannot merge into those with %v", other.gap, v.gap)
	}
	if t := &other.timelines[fromID]; t.size == 1 {
		v.addSpan(id, t.open)
	} else {
		var buffer [stackSpans]span
		for _, s := range t.unpack(buffer[:0], &other.pages) {
			v.addSpan(id, s)
		}
	}
	if u := other.unusual[fromID]; u != nil {
		for _, in := range u.intervals {
			v.addInterval(id, in)
		}
	}
	return nil
}

// joined returns the visits that a key's timeline makes, in the given memory if they fit.
func (v *visits) joined(id uint32, buffer []span) []span {
	t := &v.timelines[id]
	spans := t.unpack(buffer, &v.pages)
	if t.isTidy(v.gapNanos) {
		return spans
	}
	return joinSpans(spans, v.gapNanos)
}

// all yields a key's visits in order.
func (v *visits) all(id uint32) iter.Seq[interval] {
	return func(yield func(interval) bool) {
		var buffer [stackSpans]span
		spans := v.joined(id, buffer[:0])
		u := v.unusual[id]
		if u == nil {
			for _, s := range spans {
				if !yield(s.interval()) {
					return
				}
			}
			return
		}
		intervals := slices.Clone(u.intervals)
		for _, s := range spans {
			intervals = append(intervals, s.interval())
		}
		slices.Values(joinIntervals(intervals, v.gap))(yield)
	}
}

// measure returns the number of a key's visits, and their total length in seconds.
func (v *visits) measure(id uint32) (n int64, total decimal.Decimal) {
	if v.unusual[id] != nil {
		for visit := range v.all(id) {
			n++
			total = total.Add(visit.last.Sub(visit.first))
		}
		return n, total
	}
	var buffer [stackSpans]span
	var nanos int64
	for _, s := range v.joined(id, buffer[:0]) {
		n++
		nanos += s.last - s.first
	}
	return n, secondsOf(nanos)
}

func (v *visits) check(id uint32) error {
	unusual := 0
	if u := v.unusual[id]; u != nil {
		unusual = len(u.intervals)
	}
	if int(v.timelines[id].size)+unusual <= maxEntries && unusual <= maxTextBytes/maxVisitBytes {
		return nil
	}
	var size visitsSize
	for visit := range v.all(id) {
		if err := size.add(visit); err != nil {
			return err
		}
	}
	return nil
}

func (v *visits) approximate(uint32) Approximations { return 0 }

func visitCount(c *Column, id uint32) decimal.Real {
	v := c.states[Visits].(*visits)
	if t := &v.timelines[id]; t.isTidy(v.gapNanos) && v.unusual[id] == nil {
		return decimal.Int(int64(t.size)).Real()
	}
	n, _ := v.measure(id)
	return decimal.Int(n).Real()
}

func dwell(c *Column, id uint32) decimal.Real {
	n, total := c.states[Visits].(*visits).measure(id)
	return decimal.Quotient(total, decimal.Int(n))
}

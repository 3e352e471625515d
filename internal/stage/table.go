// Package stage is Map, Combine and Reduce, over inputs and a writer.
package stage

import (
	seam "keystat/internal/batch"
	"keystat/internal/decimal"
	"keystat/internal/keyset"
	"keystat/internal/partial"
	"keystat/internal/record"
	"keystat/internal/slab"
	"keystat/internal/summary"
)

// table holds a summary of each value column for each of many keys, within a limit on memory.
type table struct {
	keys    keyset.Set
	columns []*summary.Column
	limit   int
	perKey  int // the memory that room for one key takes
	ids     []uint32
}

func newTable(shape partial.Shape, limit int) *table {
	t := &table{limit: limit, perKey: keyset.KeyBytes + keyset.OrderBytes}
	for _, spec := range shape.Columns {
		t.columns = append(t.columns, summary.NewColumn(spec))
	}
	t.resize(1)
	for _, column := range t.columns {
		t.perKey += column.Bytes()
	}
	return t
}

func (t *table) len() int { return t.keys.Len() }

func (t *table) bytes() int {
	total := t.keys.Bytes() + keyset.OrderBytes*t.len()
	for _, column := range t.columns {
		total += column.Bytes()
	}
	return total
}

func (t *table) resize(n int) {
	t.keys.Resize(n)
	for _, column := range t.columns {
		column.Resize(n)
	}
}

// makeRoom prepares for n more keys, or reports that the table is full. An
// empty table is never full, so that work goes on under any limit.
func (t *table) makeRoom(n int) bool {
	used, needed, capacity := t.bytes(), t.len()+n, t.keys.Capacity()
	if t.len() > 0 && used > t.limit {
		return false
	}
	if needed <= capacity {
		return true
	}
	// Long keys, big numbers and quantiles lie outside the arrays. Later keys will need as much.
	outside := max(used-capacity*t.perKey, 0) / max(t.len(), 1)
	// The old arrays and the new ones exist side by side for a moment, so the
	// last step is a long one, from an eighth of the limit to the other seven.
	most := min(t.limit/8*7/(t.perKey+outside), keyset.MaxKeys)
	size := max(4*capacity, needed)
	switch {
	case t.len() > 0 && (needed > most || capacity > most/2):
		return false
	case size > most/7:
		size = max(most, needed)
	}
	t.resize(size)
	return true
}

func (t *table) clear() {
	for _, column := range t.columns {
		column.Clear(t.len())
	}
	t.keys.Clear()
}

// idsOf returns the id of each key, valid until the next call. There must be room for them all.
func (t *table) idsOf(keys *keyset.Batch) []uint32 {
	t.ids, _ = slab.Extend(t.ids[:0], keys.Len())
	t.keys.IDs(t.ids, keys)
	return t.ids
}

func (t *table) add(batch *record.Batch) { t.addAt(t.idsOf(&batch.Keys), batch) }

func (t *table) addAt(ids []uint32, batch *record.Batch) {
	var weights *decimal.Values
	if len(batch.Numbers) > len(t.columns) {
		weights = &batch.Numbers[len(t.columns)]
	}
	for i, column := range t.columns {
		_ = column.Add(ids, &seam.Column{Numbers: batch.Numbers[i]}, weights) // only --exact has a limit
	}
}

func (t *table) merge(id uint32, from []*summary.Column, fromID uint32) error {
	for i, column := range t.columns {
		if err := column.Merge(id, from[i], fromID); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) prefetch(ids []uint32) {
	t.keys.Prefetch(ids)
	for _, column := range t.columns {
		column.Prefetch(ids)
	}
}

// entry is one key and its summaries, in memory that is reused.
type entry struct {
	key     []byte
	columns []*summary.Column
	id      uint32
}

func (t *table) load(id uint32, e *entry) {
	if e.key == nil {
		e.key = slab.Private[byte](0)
	}
	e.key = t.keys.AppendKey(e.key[:0], id)
	t.loadSummaries(id, e)
}

func (t *table) loadSummaries(id uint32, e *entry) {
	e.columns, e.id = t.columns, id
}

func (e *entry) appendPartial(dst []byte) []byte {
	return partial.AppendSummaries(append(dst, e.key...), e.columns, e.id)
}

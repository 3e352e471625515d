package summary

import (
	"math"

	"keystat/internal/decimal"
	"keystat/internal/fault"
)

// Column holds the summaries of one value column for many keys, by the keys'
// ids. Each part is an array of its own, so a job pays only for those it carries.
type Column struct {
	sums  decimal.Sums
	parts []partState
}

// partState is one part of a Column. Its methods mean what Column's do.
type partState interface {
	Resize(n int)
	Clear(n int)
	Bytes() int
	add(ids []uint32, values, weights *decimal.Values)
	merge(id uint32, s *Summary)
	load(id uint32, s *Summary)
}

// NewColumn returns a column with room for no keys.
func NewColumn(parts Parts) *Column {
	c := &Column{}
	for part := range parts.All {
		c.parts = append(c.parts, partTable[part].newState())
	}
	return c
}

// Resize makes room for n keys, which is more than before.
func (c *Column) Resize(n int) {
	c.sums.Resize(n)
	for _, part := range c.parts {
		part.Resize(n)
	}
}

// Clear empties the first n summaries, which are all that were used.
func (c *Column) Clear(n int) {
	c.sums.Clear(n)
	for _, part := range c.parts {
		part.Clear(n)
	}
}

// Bytes returns the memory held.
func (c *Column) Bytes() int {
	total := c.sums.Bytes()
	for _, part := range c.parts {
		total += part.Bytes()
	}
	return total
}

// Prefetch readies the summaries that are about to be loaded.
func (c *Column) Prefetch(ids []uint32) { c.sums.Prefetch(ids) }

// Add adds each value to the summary that ids names for it. Weights may be
// empty if no part needs them.
func (c *Column) Add(ids []uint32, values, weights *decimal.Values) {
	c.sums.AddEach(ids, values)
	for _, part := range c.parts {
		part.add(ids, values, weights)
	}
}

// Merge adds the values that s stands for to a summary.
func (c *Column) Merge(id uint32, s *Summary) error {
	if s.Count == 0 {
		return nil
	}
	if s.Count > math.MaxInt64-c.sums.Count(id) {
		return fault.Limit.Errorf("a key's count would pass the limit of %d", int64(math.MaxInt64))
	}
	c.sums.Add(id, s.Sum, s.Count)
	for _, part := range c.parts {
		part.merge(id, s)
	}
	return nil
}

// Load copies a summary into s, reusing its memory. Loads may run in parallel.
func (c *Column) Load(id uint32, s *Summary) {
	s.Count, s.Sum = c.sums.Count(id), c.sums.Total(id)
	for _, part := range c.parts {
		part.load(id, s)
	}
}

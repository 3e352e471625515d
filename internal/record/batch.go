package record

import (
	"keystat/internal/decimal"
	"keystat/internal/keyset"
	"keystat/internal/slab"
)

// Batch is some good records, column by column.
type Batch struct {
	Keys keyset.Batch
	// Numbers holds each value column, and then the weights if there are any.
	Numbers []decimal.Values
}

// Len returns the number of records.
func (b *Batch) Len() int { return b.Keys.Len() }

// Bytes returns roughly the memory that the records take.
func (b *Batch) Bytes() int {
	total := b.Keys.Bytes()
	for i := range b.Numbers {
		total += b.Numbers[i].UsedBytes()
	}
	return total
}

// Clear removes all records, keeping the memory.
func (b *Batch) Clear() {
	b.Keys.Clear()
	for i := range b.Numbers {
		b.Numbers[i].Empty()
	}
}

// AppendPicked adds the records of another batch at the given indexes.
func (b *Batch) AppendPicked(from *Batch, indexes []uint32) {
	if b.Numbers == nil {
		b.Numbers = slab.Private[decimal.Values](len(from.Numbers))
	}
	b.Keys.AppendPicked(&from.Keys, indexes)
	for i := range b.Numbers {
		b.Numbers[i].AppendPicked(&from.Numbers[i], indexes)
	}
}

// Counts says what became of the records. Each is counted in just one of the first four.
type Counts struct {
	Used          uint64 // has a value
	Missing       uint64 // has only missing values
	Bad           uint64
	Skipped       uint64 // a title, a header, or blank
	MissingValues uint64
}

// Read returns the number of all records.
func (c Counts) Read() uint64 { return c.Used + c.Missing + c.Bad + c.Skipped }

func (c *Counts) add(more Counts) {
	c.Used += more.Used
	c.Missing += more.Missing
	c.Skipped += more.Skipped
	c.MissingValues += more.MissingValues
}

// addWithMissing counts records of which some lack values.
func (c *Counts) addWithMissing(values []decimal.Values) {
	for i := range values[0].Words {
		absent := 0
		for column := range values {
			if _, present := values[column].At(i); !present {
				absent++
			}
		}
		c.MissingValues += uint64(absent)
		if absent == len(values) {
			c.Missing++
		} else {
			c.Used++
		}
	}
}

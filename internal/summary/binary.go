package summary

import (
	"encoding/binary"
	"errors"

	"keystat/internal/decimal"
)

var errDamaged = errors.New("a temporary file is damaged")

// AppendBinary adds a summary in a form that is faster than its text. The form
// is for a process's own temporary files, and may change in any release.
func (c *Column) AppendBinary(dst []byte, id uint32) []byte {
	count := c.Count(id)
	dst = binary.AppendUvarint(dst, uint64(count))
	if count == 0 {
		return dst
	}
	if c.hasSums() {
		dst = c.sums.Total(id).AppendBinary(dst)
	}
	for _, part := range c.parts {
		dst = c.states[part].appendBinary(dst, id)
	}
	return dst
}

// MergeBinary merges what AppendBinary wrote for a column of the same spec, and returns the data after it.
func (c *Column) MergeBinary(id uint32, data []byte) (rest []byte, err error) {
	in := decoder{data: data}
	count := int64(in.uvarint())
	switch {
	case count == 0:
		return in.rest()
	case overflows(c.Count(id), count):
		return nil, errCountLimit()
	case c.hasSums():
		c.sums.Put(id, in.number(), count)
	default:
		c.counts[id] += count
	}
	rest, err = in.rest()
	for i := 0; i < len(c.parts) && err == nil; i++ {
		rest, err = c.states[c.parts[i]].mergeBinary(id, rest)
	}
	return rest, err
}

// decoder reads the binary form. Past the data's end it gives zeros, and rest reports that.
type decoder struct {
	data    []byte
	damaged bool
}

func (d *decoder) uvarint() uint64 {
	n, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.damaged = true
		return 0
	}
	d.data = d.data[size:]
	return n
}

// length reads the number of things that follow, each of at least a byte.
func (d *decoder) length() int {
	n := d.uvarint()
	if n > uint64(len(d.data)) {
		d.damaged = true
		return 0
	}
	return int(n)
}

func (d *decoder) number() decimal.Decimal {
	number, rest, ok := decimal.CutBinary(d.data)
	d.data, d.damaged = rest, d.damaged || !ok
	return number
}

func (d *decoder) bytes(n int) []byte {
	if n > len(d.data) {
		d.damaged = true
		return nil
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) flag() bool { return d.uvarint() != 0 }

func appendFlag(dst []byte, flag bool) []byte {
	if flag {
		return append(dst, 1)
	}
	return append(dst, 0)
}

func (d *decoder) rest() ([]byte, error) {
	if d.damaged {
		return nil, errDamaged
	}
	return d.data, nil
}

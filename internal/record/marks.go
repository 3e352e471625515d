package record

// A mark is a byte that may mean something: the offset after it, shifted left
// by 8, and then the byte. Rows whose only marks are their delimiters and their
// line end are plain, and need no other look at their text.
type mark = uint32

func offsetAfter(m mark) uint32 { return m >> 8 }

// markSlack is the room that scanning needs beyond one mark for each byte.
const markSlack = 128

// markSet holds control bytes, the backslash, the first byte of a byte-order mark, and two bytes more.
type markSet struct {
	delimiter, quote byte
	holds            [256]uint8
}

func newMarkSet(dialect Dialect) markSet {
	set := markSet{delimiter: dialect.Delimiter[0], quote: dialect.Delimiter[0]}
	if dialect.Quotes {
		set.quote = '"'
	}
	for b := range ' ' {
		set.holds[b] = 1
	}
	set.holds['\\'], set.holds[byteOrderMark[0]], set.holds[set.delimiter], set.holds[set.quote] = 1, 1, 1, 1
	return set
}

// scanPortable lists the marks in text, and returns their number.
func (set *markSet) scanPortable(marks []mark, text []byte) (n int) {
	for i, b := range text {
		marks[n] = uint32(i+1)<<8 | uint32(b)
		n += int(set.holds[b])
	}
	return n
}

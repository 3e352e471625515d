package timestamp

import (
	"math"

	"keystat/internal/decimal"
	"keystat/internal/slab"
)

// knownDate is the text of a date and the byte after it, as two words, and the wall time at which that date begins.
type knownDate struct {
	head, tail uint64
	midnight   int64
	size       uint32 // with the byte after it; 0 in an empty entry
}

const dateBits = 11

// ParseWords is the fast twin of Parse, for a column of padded text. It reads a date of ten
// or eleven bytes, as in ISO 8601 and in access logs, then perhaps 13:05:07, decimals and an
// offset. It also reads numbers. It appends to rejects the index of each other span.
func (c *Clock) ParseWords(words []decimal.Word, text []byte, spans []slab.Span, rejects []uint32) []uint32 {
	if startsWithNumber(text, spans) {
		return parseNumbers(words, text, spans, rejects)
	}
	if c.dates == nil {
		c.dates = new([1 << dateBits]knownDate)
	}
	source := slab.WordsOf(text)
	words = words[:len(spans)]
	for i, span := range spans {
		size := span.End - span.Start
		if size < uint32(len("2024-03-04T13:05:07")) {
			if !c.parseDateAlone(&words[i], text, span) {
				rejects = append(rejects, uint32(i))
			}
			continue
		}
		// An access log's date is one byte longer, and has a colon after it.
		head, tail, dateSize := source.At(span.Start), source.At(span.Start+8), uint32(len("2024-03-04T"))
		if byte(tail>>24) == ':' {
			tail, dateSize = tail&0xffffffff, dateSize+1
		} else {
			tail &= 0xffffff
		}
		date := c.placeOf(head, tail)
		known := date.head == head && date.tail == tail && date.size == dateSize
		if !known && !date.learn(head, tail, text[span.Start:][:dateSize]) {
			rejects = append(rejects, uint32(i))
			continue
		}
		seconds, isClock := clockSeconds(source.At(span.Start + dateSize))
		wall, end := date.midnight+seconds, span.Start+dateSize+8
		switch {
		case isClock && end+1 == span.End && byte(source.At(end)) == 'Z':
			words[i] = decimal.Word{Coef: wall}
		case isClock && end == span.End:
			words[i] = decimal.Word{Coef: c.Instant(wall)}
		case !isClock || end > span.End || !c.parseEnding(&words[i], wall, text[end:span.End]):
			rejects = append(rejects, uint32(i))
		}
	}
	return rejects
}

func (c *Clock) placeOf(head, tail uint64) *knownDate {
	return &c.dates[(head*0x9e3779b97f4a7c15+tail*0xc2b2ae3d27d4eb4f)>>(64-dateBits)]
}

// learn fills the entry from a date and the byte after it, if Parse would read a time of day next.
func (d *knownDate) learn(head, tail uint64, text []byte) bool {
	last := len(text) - 1
	s := scanner{rest: text}
	if text[0]-'0' > 9 || text[last-1]-'0' > 9 || !s.date() || len(s.rest) != 1 || !s.hasDay || !s.takeAny("T :") {
		return false
	}
	midnight, exists := s.midnight()
	if exists {
		*d = knownDate{head, tail, midnight, uint32(len(text))}
	}
	return exists
}

// parseDateAlone reads the likes of 2024-03-04, which it looks up as if a T followed.
func (c *Clock) parseDateAlone(word *decimal.Word, text []byte, span slab.Span) bool {
	const size = 10
	if span.End-span.Start != size {
		return false
	}
	source := slab.WordsOf(text)
	head, tail := source.At(span.Start), source.At(span.Start+8)&0xffff|'T'<<16
	date := c.placeOf(head, tail)
	if date.head != head || date.tail != tail {
		followed := [size + 1]byte{size: 'T'}
		copy(followed[:], text[span.Start:span.End])
		if !date.learn(head, tail, followed[:]) {
			return false
		}
	}
	*word = decimal.Word{Coef: c.Instant(date.midnight)}
	return true
}

// clockSeconds reads the eight bytes of 13:05:07.
func clockSeconds(characters uint64) (seconds int64, valid bool) {
	const (
		zeros   = 0x30303a30303a3030 // 00:00:00
		toLimit = 0x767a7f767a7f767d // carries into a byte's top bit if it is above that of 29:59:59
		topBits = 0x8080808080808080
	)
	digits := characters ^ zeros
	pairs := digits*10 + digits>>8
	hour, minute, second := pairs&0xff, pairs>>24&0xff, pairs>>48&0xff
	valid = (digits+toLimit|digits)&topBits == 0 && hour < 24
	return int64(hour*secondsPerHour + minute*secondsPerMinute + second), valid
}

// parseEnding reads what follows the whole seconds: up to nine decimals, and then nothing, Z or an offset.
func (c *Clock) parseEnding(word *decimal.Word, wall int64, text []byte) bool {
	places, fraction, scale := 0, int64(0), int64(1)
	if text[0] == '.' || text[0] == ',' {
		for text = text[1:]; places < 9 && places < len(text) && text[places]-'0' <= 9; places++ {
			fraction = fraction*10 + int64(text[places]-'0')
			scale *= 10
		}
		const mostSeconds = math.MaxInt64/int64(1e9) - 2*secondsPerDay // that fit a word with nine decimals
		if places == 0 || places > 6 && max(wall, -wall) > mostSeconds {
			return false
		}
		text = text[places:]
	}
	offset, valid := int64(0), true
	switch {
	case len(text) == 0:
		offset = wall - c.Instant(wall)
	case string(text) != "Z" && string(text) != " UTC":
		offset, valid = plainOffset(text)
	}
	*word = decimal.Word{Coef: (wall-offset)*scale + fraction, Exp: -int32(places)}
	return valid
}

// plainOffset reads +01, +0130 or +01:30, perhaps after a space.
func plainOffset(text []byte) (offset int64, valid bool) {
	if text[0] == ' ' {
		text = text[1:]
	}
	var minutes int64
	switch {
	case len(text) == len("+0130") || len(text) == len("+01:30") && text[3] == ':':
		minutes = twoDigits(text[len(text)-2:])
	case len(text) != len("+01"):
		return 0, false
	}
	hours := twoDigits(text[1:])
	offset = hours*secondsPerHour + minutes*secondsPerMinute
	if text[0] == '-' {
		offset = -offset
	}
	return offset, (text[0] == '+' || text[0] == '-') && hours < 24 && minutes < 60
}

// twoDigits returns 100 if the text does not start with two digits.
func twoDigits(text []byte) int64 {
	tens, ones := text[0]-'0', text[1]-'0'
	if tens > 9 || ones > 9 {
		return 100
	}
	return int64(tens*10 + ones)
}

package timestamp

import (
	"keystat/internal/decimal"
	"keystat/internal/slab"
)

// ParseWords is the fast twin of Parse, for a column of padded text. It reads a date of ten
// or eleven bytes, as in ISO 8601 and in access logs, then perhaps 13:05:07, decimals and an
// offset. It also reads numbers. It appends to rejects the index of each other span.
func (c *Clock) ParseWords(words []decimal.Word, text []byte, spans []slab.Span, rejects []uint32) []uint32 {
	if startsWithNumber(text, spans) {
		return parseNumbers(words, text, spans, rejects)
	}
	if c.dates == nil {
		c.dates = new(dates)
	}
	source := slab.WordsOf(text)
	for i := 0; i < len(spans); {
		count := 0
		if s, found := c.prepare(text, spans[i]); found {
			count = s.parse(words[i:], source, spans[i:], c.dates)
		}
		if count == 0 {
			rejects, count = append(rejects, uint32(i)), 1
		}
		i += count
	}
	return rejects
}

// parse reads times until one has another shape or a date that is not known, and returns how many it read.
func (s *shape) parse(words []decimal.Word, text slab.Words, spans []slab.Span, known *dates) int {
	words = words[:len(spans)]
	for i, span := range spans {
		if span.End-span.Start != s.size || text.At(span.Start+s.endingAt)&s.endingMask != s.ending {
			return i
		}
		key := s.dateKey(text, span)
		date := known.placeOf(key)
		if date.key != key || s.isLocal && !date.steady {
			return i
		}
		coef := date.midnight - s.offset
		if s.isLocal {
			coef = date.localMidnight
		}
		if s.clockAt == 0 {
			words[i] = decimal.Word{Coef: coef}
			continue
		}
		seconds, valid := clockSeconds(text.At(span.Start + s.clockAt))
		coef += seconds
		if s.places > 0 {
			valid = valid && byte(text.At(span.Start+s.clockAt+8)) == s.mark && uint64(coef) < s.secondsLimit
			for at := s.endingAt - s.places; at < s.endingAt; at++ {
				digit := byte(text.At(span.Start+at)) - '0'
				coef, valid = coef*10+int64(digit), valid && digit <= 9
			}
		}
		if !valid {
			return i
		}
		words[i] = decimal.Word{Coef: coef, Exp: -int32(s.places)}
	}
	return len(spans)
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

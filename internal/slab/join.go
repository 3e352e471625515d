package slab

import "unsafe"

// Column is some spans of a padded text.
type Column struct {
	Text  Words
	Spans []Span
}

// Join sets each span to a row's texts, with a separator between them, in the padded text joined.
// It returns how much of that it has used, or false if it is too short.
func Join(joined []byte, spans []Span, columns []Column, separator byte) (size int, fits bool) {
	// Moving a fixed size needs no call, and what it moves too many is overwritten.
	type chunk = [16]byte
	to, at := WordsOf(joined).base, uintptr(0)
	for row := range spans {
		spans[row].Start = uint32(at)
		for i := range columns {
			span := columns[i].Spans[row]
			from, end := unsafe.Add(columns[i].Text.base, span.Start), at+uintptr(span.End-span.Start)
			if end >= uintptr(len(joined)) {
				return 0, false
			}
			*(*chunk)(unsafe.Add(to, at)) = *(*chunk)(from)
			*(*chunk)(unsafe.Add(to, at+16)) = *(*chunk)(unsafe.Add(from, 16))
			for moved := uintptr(32); at+moved < end; moved += 16 {
				*(*chunk)(unsafe.Add(to, at+moved)) = *(*chunk)(unsafe.Add(from, moved))
			}
			*(*byte)(unsafe.Add(to, end)) = separator
			at = end + 1
		}
		spans[row].End = uint32(at - 1)
	}
	return int(at), true
}

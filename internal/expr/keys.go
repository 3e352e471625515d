package expr

import (
	"slices"

	"keystat/internal/block"
	"keystat/internal/partial"
	"keystat/internal/slab"
)

// escapeKeys gives one column of the key its wire form. A missing text is the empty key.
func escapeKeys(v *vector) {
	texts := &v.arg(0).texts
	if len(texts.Text) <= partial.MaxKeyBytes && (texts.Plain || isPlain(texts)) {
		v.texts = *texts
		return
	}
	v.build(func(dst []byte, entry int) []byte { return partial.AppendKeyColumn(dst, texts.At(entry)) })
}

// isPlain reports whether no text holds a byte that a key must escape. It looks at eight bytes at a time.
func isPlain(texts *block.Texts) bool {
	if len(texts.Spans) == 0 {
		return true
	}
	const eachByte = 0x0101010101010101
	source, found := slab.WordsOf(texts.Text), uint64(0)
	for _, span := range texts.Spans {
		for at := span.Start; at < span.End; at += 8 {
			// Subtracting borrows from a byte's top bit if the byte is a control, or was a backslash.
			word := source.At(at)
			borrows := (word - ' '*eachByte) | (word ^ '\\'*eachByte - eachByte)
			found |= borrows &^ word << ((64 - 8*min(span.End-at, 8)) & 63)
		}
	}
	return found&(0x80*eachByte) == 0
}

// joinKeys joins the columns of the key.
func joinKeys(v *vector) {
	var buffer [8]*block.Texts
	columns := buffer[:0]
	for i := range v.node.args {
		columns = append(columns, &v.arg(i).texts)
	}
	spans := resize(&v.spans, v.size)
	for room := max(cap(v.text), 4<<10); room <= maxJoinedBytes; room *= 2 {
		v.text = slices.Grow(v.text[:0], room)
		if size, fits := joinColumns(v.text[:cap(v.text)-slab.Padding], spans, columns); fits {
			v.setText(v.text[:size])
			return
		}
	}
	v.build(func(dst []byte, entry int) []byte {
		start := len(dst)
		for i := 0; i < len(columns) && len(dst)-start <= partial.MaxKeyBytes; i++ {
			if i > 0 {
				dst = append(dst, partial.KeySeparator)
			}
			dst = append(dst, columns[i].At(entry)...)
		}
		return dst
	})
}

// maxJoinedBytes is the most text that joinColumns is given room for. No key within it is too long.
const maxJoinedBytes = 4 << 20

// joinColumns is the fast way to join. It sets each span to its key in joined, unless that is too short.
func joinColumns(joined []byte, spans []slab.Span, columns []*block.Texts) (size int, fits bool) {
	// Moving a fixed size needs no call, and what it moves too many is overwritten.
	type chunk = [32]byte
	at := 0
	for entry := range spans {
		start := at
		for _, column := range columns {
			span := column.Spans[entry]
			size := int(span.End - span.Start)
			if at+size+len(chunk{}) > len(joined) {
				return 0, false
			}
			if size <= len(chunk{}) {
				*(*chunk)(joined[at:]) = chunk(column.Text[span.Start : int(span.Start)+len(chunk{})])
			} else {
				copy(joined[at:], column.Text[span.Start:span.End])
			}
			joined[at+size] = partial.KeySeparator
			at += size + 1
		}
		spans[entry] = slab.Span{Start: uint32(start), End: uint32(at - 1)}
	}
	return at, true
}

package summary

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"
)

// timeline is the spans of one key, in the order in which they came. It fills
// one cache line, which is all that an event touches, and holds no pointer.
//
// The newest span is open: events near it extend it. Older ones are packed into
// a chain of pages, at about four bytes each. Spans that come out of order are
// packed like any other, and sorted only when their number has doubled.
type timeline struct {
	open   span
	anchor int64  // the end of the span that was packed last
	size   uint32 // the number of spans, with the open one
	tidied uint32 // the size when the spans were last sorted and joined
	page   page
}

// page holds packed spans, newest first. Each is two varints: its length, and
// the pause before it. They count seconds if the length's lowest bit is set, else nanoseconds.
type page struct {
	older   uint32 // the next page's number, or 0
	used    uint8  // bytes, at the end of data
	tangled bool   // the packed spans, on this page or older ones, may overlap or be out of order
	data    [26]byte
}

// pageStore holds the full pages of many timelines. Pages are numbered from 1.
type pageStore struct {
	blocks []*[blockPages]page
	issued uint32
	free   uint32 // the start of a chain of pages to use again
}

const blockPages = 256

func (s *pageStore) at(number uint32) *page { return &s.blocks[number/blockPages][number%blockPages] }

// save stores a copy of a page, and returns its number.
func (s *pageStore) save(p *page) uint32 {
	number := s.free
	if number != 0 {
		s.free = s.at(number).older
	} else {
		s.issued++
		number = s.issued
	}
	if int(number/blockPages) == len(s.blocks) {
		s.blocks = append(s.blocks, new([blockPages]page))
	}
	*s.at(number) = *p
	return number
}

// release frees a chain of pages.
func (s *pageStore) release(number uint32) {
	for number != 0 {
		p := s.at(number)
		older := p.older
		p.older, s.free = s.free, number
		number = older
	}
}

// clear frees all pages. It keeps one block, since the combiner clears after every key.
func (s *pageStore) clear() {
	if len(s.blocks) > 1 {
		s.blocks = []*[blockPages]page{s.blocks[0]}
	}
	s.issued, s.free = 0, 0
}

func (s *pageStore) bytes() int {
	return len(s.blocks)*int(unsafe.Sizeof(*s.blocks[0])) + cap(s.blocks)*int(unsafe.Sizeof(s.blocks[0]))
}

// add extends the open span, or else packs it and opens another.
func (t *timeline) add(s span, gap int64, store *pageStore) {
	switch {
	case t.size == 0:
	case s.first-t.open.last <= gap && t.open.first-s.last <= gap:
		t.open = span{min(t.open.first, s.first), max(t.open.last, s.last)}
		return
	default:
		t.packOpen(gap, store)
	}
	t.open = s
	t.size++
}

func (t *timeline) packOpen(gap int64, store *pageStore) {
	p := &t.page
	length, pause := t.open.last-t.open.first, t.open.first-t.anchor
	if pause <= gap && t.size > 1 {
		p.tangled = true
	}
	t.anchor = t.open.last

	head := uint64(length) << 1
	if length%second == 0 && pause%second == 0 {
		head, pause = uint64(length/second)<<1|1, pause/second
	}
	zigzag := uint64(pause<<1 ^ pause>>63)
	size := varintSize(head) + varintSize(zigzag)
	if int(p.used)+size > len(p.data) {
		p.older, p.used = store.save(p), 0
	}
	p.used += uint8(size)
	room := p.data[len(p.data)-int(p.used):]
	headSize := binary.PutUvarint(room, head)
	binary.PutUvarint(room[headSize:], zigzag)
}

func varintSize(n uint64) int { return (bits.Len64(n|1) + 6) / 7 }

// needsTidying reports whether enough spans have come since the last sort to pay for another.
func (t *timeline) needsTidying() bool {
	const few = 64
	return t.page.tangled && t.size >= 2*t.tidied+few
}

// replace makes the timeline hold these spans, which are in order and apart.
func (t *timeline) replace(spans []span, gap int64, store *pageStore) {
	store.release(t.page.older)
	*t = timeline{tidied: uint32(len(spans))}
	for _, s := range spans {
		t.add(s, gap, store)
	}
}

// unpack returns the spans, oldest first, in the given memory if they fit.
func (t *timeline) unpack(spans []span, store *pageStore) []span {
	spans = slices.Grow(spans[:0], int(t.size))[:t.size]
	if t.size == 0 {
		return spans
	}
	spans[t.size-1] = t.open
	p, last := &t.page, t.anchor
	data := p.data[len(p.data)-int(p.used):]
	for i := len(spans) - 2; i >= 0; i-- {
		if len(data) == 0 {
			p = store.at(p.older)
			data = p.data[len(p.data)-int(p.used):]
		}
		head, headSize := binary.Uvarint(data)
		pause, pauseSize := binary.Varint(data[headSize:])
		data = data[headSize+pauseSize:]
		length := int64(head >> 1)
		if head&1 == 1 {
			length, pause = length*second, pause*second
		}
		spans[i] = span{last - length, last}
		last -= length + pause
	}
	return spans
}

package logline

import (
	"bytes"
	"net/netip"

	"keystat/internal/format/perline"
	"keystat/internal/slab"
)

// usualTimeBytes is the size of a time as Apache and nginx write it.
const usualTimeBytes = uint32(len("01/Jan/2024:00:00:01 +0000"))

// cutStart reads a line up to the request's opening quote, and returns the offset after that.
func (c *accessCutter) cutStart(at uint32, slots *accessSlots) (_ uint32, ok bool) {
	const anonymous = " - - ["
	slots[vhostSlot].Kind = perline.Absent
	end := c.breaks.Next(at)
	if end > at && c.HasPrefix(end, anonymous) {
		slots[ipSlot], slots[userSlot].Kind = escaped(at, end), perline.Null
		at = end + uint32(len(anonymous))
	} else if at, ok = c.cutClient(at, slots); !ok {
		return 0, false
	}
	quote := c.Stops.Next(at)
	end = quote - uint32(len("] "))
	if c.At(at)-'0' > 9 || !c.HasPrefix(end, `] "`) {
		return 0, false
	}
	slots[timeSlot] = escaped(at, end)
	// A line that is cut within its time takes the start of the next for the rest of it.
	return quote + 1, end-at == usualTimeBytes || bytes.IndexByte(c.Bytes[at:end], '[') < 0
}

// cutClient reads all that may stand before the time, and returns the offset after the bracket.
// That is a virtual host, if any; an address, or a proxy's list of them; the ident; and the user.
func (c *accessCutter) cutClient(at uint32, slots *accessSlots) (_ uint32, ok bool) {
	end := c.wordEnd(at)
	if c.At(end) != ' ' || end == at {
		return 0, false
	}
	if second := c.wordEnd(end + 1); c.At(end-1) != ',' && isAddress(c.Bytes[end+1:second]) {
		slots[vhostSlot] = escaped(at, end)
		at, end = end+1, second
	}
	for c.At(end-1) == ',' && c.At(end) == ' ' {
		end = c.wordEnd(end + 1)
	}
	if c.At(end) != ' ' {
		return 0, false
	}
	slots[ipSlot] = escaped(at, end)
	ident := slab.Span{Start: end + 1, End: c.wordEnd(end + 1)}
	if c.At(ident.End) != ' ' {
		return 0, false
	}
	return c.cutUser(ident.End+1, string(c.Of(ident)) == "-", &slots[userSlot])
}

// cutUser reads the user, and returns the offset after the time's bracket. Neither server escapes a space
// in a user's name. One is allowed only after an ident of "-", or else any text could pass for a client.
func (c *accessCutter) cutUser(at uint32, allowSpaces bool, slot *perline.Value) (_ uint32, ok bool) {
	end := c.wordEnd(at)
	for !c.HasPrefix(end, " [") || c.At(end+2)-'0' > 9 {
		if !allowSpaces || c.At(end) != ' ' {
			return 0, false
		}
		end = c.wordEnd(end + 1)
	}
	*slot = escaped(at, end)
	if string(c.Of(slot.Span)) == `""` { // Apache's empty name
		slot.End = at
	}
	return end + uint32(len(" [")), true
}

// isAddress reports whether a word is an IP address, with or without the comma of a list.
func isAddress(word []byte) bool {
	if len(word) < len("::1") {
		return false
	}
	_, err := netip.ParseAddr(string(bytes.TrimSuffix(word, []byte(","))))
	return err == nil
}

// cutRequest reads the request between two offsets. All its parts are missing unless it is one of HTTP.
func (c *accessCutter) cutRequest(start, end uint32, slots *accessSlots) {
	methodEnd := c.breaks.Next(start)
	url := slab.Span{Start: methodEnd + 1, End: c.protocolStart(methodEnd, end) - 1}
	slots[protocolSlot] = escaped(url.End+1, end)
	isHTTP := methodEnd > start && c.At(methodEnd) == ' '
	if isHTTP && url.End <= url.Start {
		// HTTP/0.9 names no protocol.
		url.End, slots[protocolSlot].Kind = end, perline.Null
		isHTTP = c.At(url.Start) == '/' && c.wordEnd(url.Start) > end
	}
	if !isHTTP {
		for slot := methodSlot; slot <= protocolSlot; slot++ {
			slots[slot].Kind = perline.Null
		}
		return
	}
	slots[methodSlot] = escaped(start, methodEnd)
	slots[urlSlot] = escaped(url.Start, url.End)
	slots[pathSlot], slots[querySlot].Kind = slots[urlSlot], perline.Null
	if size := bytes.IndexByte(c.Of(url), '?'); size >= 0 {
		slots[pathSlot].End = url.Start + uint32(size)
		slots[querySlot] = escaped(url.Start+uint32(size)+1, url.End)
	}
}

// protocolStart returns where the last word between two offsets starts if it names HTTP, and else the first offset.
func (c *accessCutter) protocolStart(start, end uint32) uint32 {
	const prefix = " HTTP/"
	for _, size := range [...]uint32{uint32(len(" HTTP/1.1")), uint32(len(" HTTP/2"))} {
		if end-start >= size && c.HasPrefix(end-size, prefix) {
			return end - size + 1
		}
	}
	return start
}

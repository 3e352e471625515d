package logline

import (
	"encoding/binary"

	"keystat/internal/format/perline"
	"keystat/internal/slab"
)

// cutUsual is the fast twin of cutAny, up to the end of the agent. It takes a combined line of an HTTP request that
// has no escapes. All stops of that are its six quotes, and most other things lie at a fixed distance from one.
// For any other line it returns the offset that it was given.
func (c *accessCutter) cutUsual(at uint32, slots *accessSlots) (end uint32, isUsual bool) {
	text, stops, breaks := c.Words, &c.Stops, &c.breaks

	// Each check comes before the next search, which therefore starts within the line.
	request := stops.Next(at) + 1
	if request-at < uint32(len(`h - u [] "`))+usualTimeBytes || !stands(text, request-3, `] "`) {
		return at, false
	}
	time := request - 3 - usualTimeBytes
	ipEnd := breaks.Next(at)
	if !stands(text, ipEnd, " - ") || breaks.Next(ipEnd+3) != time-2 || !stands(text, time-2, " [") || c.At(time)-'0' > 9 {
		return at, false
	}
	requestEnd := stops.Next(request)
	status := requestEnd + 2
	if !stands(text, requestEnd, `" `) || c.SkipDigits(status) != status+3 || !stands(text, status+3, " ") {
		return at, false
	}
	size := status + 4
	sizeEnd := c.SkipDigits(size)
	if sizeEnd == size && stands(text, size, "-") {
		sizeEnd++
	}
	if sizeEnd == size || !stands(text, sizeEnd, ` "`) {
		return at, false
	}
	refererEnd := stops.Next(sizeEnd + 2)
	if !stands(text, refererEnd, `" "`) {
		return at, false
	}
	agentEnd := stops.Next(refererEnd + 3)
	if !stands(text, agentEnd, `"`) || !c.endsWord(agentEnd+1) {
		return at, false
	}

	slots[vhostSlot].Kind = perline.Absent
	slots[ipSlot] = escaped(at, ipEnd)
	slots[userSlot] = escaped(ipEnd+3, time-2)
	slots[timeSlot] = escaped(time, time+usualTimeBytes)
	slots[statusSlot] = escaped(status, status+3)
	slots[bytesSlot] = escaped(size, sizeEnd)
	slots[refererSlot] = escaped(sizeEnd+2, refererEnd)
	slots[agentSlot] = escaped(refererEnd+3, agentEnd)
	if c.wantsRequest {
		c.cutRequest(request, requestEnd, slots)
	}
	return agentEnd + 1, true
}

// stands reports whether a constant text of up to eight bytes stands at an offset.
func stands(text slab.Words, at uint32, constant string) bool {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], text.At(at))
	return string(word[:len(constant)]) == constant
}

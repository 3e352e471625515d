package record

import "bytes"

// wholeRecords returns the length of the whole records in text, which starts
// with a record and may stop anywhere. It reads as little of the text as it
// can, from the end, since workers take turns at this.
func (d Dialect) wholeRecords(text []byte, hasQuote bool) int {
	text = bytes.TrimSuffix(text, []byte("\r")) // an LF may follow
	if !d.Quotes || d.oneLine || !hasQuote {
		return afterLastLineEnd(text)
	}
	for len(text) > 0 {
		start, end := d.lastClosingRun(text)
		if boundary := d.lastBoundaryFrom(text, end); boundary > 0 {
			return boundary
		}
		text = text[:start]
	}
	return 0
}

func afterLastLineEnd(text []byte) int {
	end := len(text)
	for end > 0 && !isLineEnd(text[end-1]) {
		end--
	}
	return end
}

// lastClosingRun finds the last place that is outside quotes whatever came
// before: an odd run of quotes that does not start a field either closes a
// quoted field or is text in a plain one. Failing that, it is the text's start.
func (d Dialect) lastClosingRun(text []byte) (start, end int) {
	for start = len(text); ; {
		if end = lastQuote(text[:start]) + 1; end == 0 {
			return 0, 0
		}
		start = len(bytes.TrimRight(text[:end], `"`))
		if (end-start)%2 == 1 && !d.startsField(text[:start]) {
			return start, end
		}
	}
}

// lastQuote leaps over quoteless text with IndexByte, which unlike LastIndexByte is vectorised.
func lastQuote(text []byte) int {
	const leap = 256
	for len(text) > leap && bytes.IndexByte(text[len(text)-leap:], '"') < 0 {
		text = text[:len(text)-leap]
	}
	return bytes.LastIndexByte(text, '"')
}

func (d Dialect) startsField(before []byte) bool {
	line := bytes.TrimSuffix(before, []byte(byteOrderMark))
	return len(line) == 0 || isLineEnd(line[len(line)-1]) || bytes.HasSuffix(before, []byte(d.Delimiter)) ||
		d.Delimiter == Blanks && before[len(before)-1] == '\t'
}

// lastBoundaryFrom returns the offset after the last line end outside quotes,
// or 0. From the given offset on, each odd run of quotes opens or closes a field.
func (d Dialect) lastBoundaryFrom(text []byte, at int) (boundary int) {
	for inside := false; at < len(text); {
		plain, _, _ := bytes.Cut(text[at:], []byte(`"`))
		if !inside {
			if end := afterLastLineEnd(plain); end > 0 {
				boundary = at + end
			}
		}
		for at += len(plain); at < len(text) && text[at] == '"'; at++ {
			inside = !inside
		}
	}
	return boundary
}

package record

import "keystat/internal/slab"

// Dialect says how a record is cut into fields.
type Dialect struct {
	Delimiter string
	Quotes    bool
	oneLine   bool // Hadoop splits a file at any line end, so a record must not span one
}

// QuotedByDefault reports whether files with a delimiter usually follow RFC 4180.
func QuotedByDefault(delimiter string) bool { return delimiter != "\t" && delimiter != Blanks }

// row is the fields of one record.
type row struct {
	cells  [][]byte // unquoted; only as many as the splitter keeps
	quoted []int    // which of them were quoted
	count  int      // of all fields
	filled int      // count, without trailing blank fields
	text   []byte   // as it came, without its line end
	size   int      // with its line end
	lines  int
	flaw   flaw
}

func (r *row) cell(i int) []byte {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return nil
}

// blank reports whether the row is an empty line or a row of empty cells.
func (r *row) blank() bool { return r.filled == 0 && r.flaw == sound }

// splitter is the general path from text to fields.
type splitter struct {
	Dialect
	row
	keep      int // so that a record of nothing but delimiters takes no memory
	stops     [256]bool
	unescaped []byte
}

func newSplitter(dialect Dialect, keep int) *splitter {
	s := &splitter{Dialect: dialect, keep: keep, row: row{cells: slab.Private[[]byte](0), quoted: slab.Private[int](0)}, unescaped: slab.Private[byte](0)}
	s.stops['\n'], s.stops['\r'], s.stops[dialect.Delimiter[0]] = true, true, true
	s.stops['\t'] = s.stops['\t'] || dialect.Delimiter == Blanks
	return s
}

// split reads the record that text starts with into s.row, which is valid until the next call.
func (s *splitter) split(text []byte) {
	s.row = row{cells: s.cells[:0], quoted: s.quoted[:0], lines: 1}
	s.unescaped = s.unescaped[:0]
	at := 0
	if hasPrefix(text, byteOrderMark) {
		at = len(byteOrderMark)
	}
	for blanks := s.Delimiter == Blanks; ; at += len(s.Delimiter) {
		for blanks && at < len(text) && (text[at] == ' ' || text[at] == '\t') {
			at++
		}
		if blanks && (at == len(text) || isLineEnd(text[at])) {
			break
		}
		if at = s.readField(text, at); at == len(text) || isLineEnd(text[at]) {
			break
		}
	}
	s.text, s.size = text[:at], at+lineEndSize(text[at:])
	if at > MaxRecordBytes {
		s.flaw = tooLong
	}
}

// readField adds the field that starts at an offset, and returns where it ends.
func (s *splitter) readField(text []byte, start int) (end int) {
	var cell []byte
	quoted := s.Quotes && start < len(text) && text[start] == '"'
	if quoted {
		cell, start = s.readQuoted(text, start+1)
	}
	end = s.plainEnd(text, start)
	if !quoted {
		cell = text[start:end]
	} else if !isBlank(text[start:end]) {
		s.flaw = textAfterQuote
	}
	if s.count < s.keep {
		s.cells = append(s.cells, cell)
		if quoted {
			s.quoted = append(s.quoted, s.count)
		}
	}
	if s.count++; !isBlank(cell) {
		s.filled = s.count
	}
	return end
}

func (s *splitter) plainEnd(text []byte, start int) int {
	for i, b := range text[start:] {
		if s.stops[b] && (len(s.Delimiter) == 1 || isLineEnd(b) || hasPrefix(text[start+i:], s.Delimiter)) {
			return start + i
		}
	}
	return len(text)
}

// readQuoted reads from just after an opening quote to just after the closing one.
func (s *splitter) readQuoted(text []byte, start int) (cell []byte, end int) {
	escapes := false
	for end = start; end < len(text); end++ {
		switch b := text[end]; {
		case b > '"':
		case b == '"' && hasPrefix(text[end:], `""`):
			escapes = true
			end++
		case b == '"' && escapes && end <= MaxRecordBytes:
			return s.unescape(text[start:end]), end + 1
		case b == '"':
			return text[start:end], end + 1
		case isLineEnd(b) && s.oneLine:
			s.flaw = unclosedQuote
			return nil, end
		case isLineEnd(b):
			s.lines++
			end += lineEndSize(text[end:]) - 1
		}
	}
	s.flaw = unclosedQuote
	return nil, end
}

func (s *splitter) unescape(quoted []byte) []byte {
	start := len(s.unescaped)
	for i := 0; i < len(quoted); i++ {
		s.unescaped = append(s.unescaped, quoted[i])
		if quoted[i] == '"' {
			i++
		}
	}
	return s.unescaped[start:]
}

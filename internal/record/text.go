package record

import (
	"bytes"
	"unicode/utf8"
)

const byteOrderMark = "\xef\xbb\xbf"

// trim drops outer spaces, the no-break ones of spreadsheets included.
func trim(cell []byte) []byte {
	if n := len(cell); n == 0 || cell[0]-'!' <= '~'-'!' && cell[n-1]-'!' <= '~'-'!' {
		return cell
	}
	return bytes.Trim(cell, " \t\u00a0\u202f")
}

func isBlank(cell []byte) bool { return len(trim(cell)) == 0 }

// strayBytes returns the bytes that are not part of a UTF-8 character.
func strayBytes(text []byte) (strays []byte) {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			strays = append(strays, text[0])
		}
		text = text[size:]
	}
	return strays
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// lineEndSize returns the size of the line end that text starts with, if any.
func lineEndSize(text []byte) int {
	switch {
	case len(text) == 0 || !isLineEnd(text[0]):
		return 0
	case len(text) > 1 && text[0] == '\r' && text[1] == '\n':
		return 2
	}
	return 1
}

func countLineEnds(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

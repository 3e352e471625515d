package logline

import (
	"bytes"
	"slices"

	"keystat/internal/cell"
	"keystat/internal/format/perline"
)

// isTable reports whether some lines are delimited text with a header, though their records look like a log's.
// The header is the first line or, below a title, the last before the first record.
func isTable(lines [][]byte, isRecord func(line []byte) bool) bool {
	header := max(slices.IndexFunc(lines, isRecord)-1, 0)
	for _, delimiter := range []byte("\t,;|\x01 ") {
		// Any text may have as many spaces as a record, but hardly as many of another delimiter.
		countSuffices := delimiter != ' ' && !isRecord(lines[header])
		if isHeader(lines[0], lines[1:], delimiter, countSuffices) ||
			header > 0 && isHeader(lines[header], lines[header+1:], delimiter, countSuffices) {
			return true
		}
	}
	return false
}

// isHeader reports whether most rows have as many fields as a line.
// Unless that suffices, they must also have a number where the line has none.
func isHeader(line []byte, rows [][]byte, delimiter byte, countSuffices bool) bool {
	names := splitFields(line, delimiter)
	if len(names) < 2 || !countSuffices && slices.ContainsFunc(names, isNumber) {
		return false
	}
	return perline.Mostly(rows, func(row []byte) bool {
		fields := splitFields(row, delimiter)
		return len(fields) == len(names) && (countSuffices || slices.ContainsFunc(fields, isNumber))
	})
}

// splitFields cuts a line at each delimiter outside quotes. A run of spaces is one delimiter.
func splitFields(line []byte, delimiter byte) (fields [][]byte) {
	start, quoted := 0, false
	for i, b := range line {
		if b == '"' {
			quoted = !quoted
		} else if b == delimiter && !quoted {
			if delimiter != ' ' || i > start {
				fields = append(fields, line[start:i])
			}
			start = i + 1
		}
	}
	return append(fields, line[start:])
}

func isNumber(field []byte) bool {
	field = cell.Trim(bytes.Trim(field, `"`))
	return cell.ReadsWith(field, '.') || cell.ReadsWith(field, ',')
}

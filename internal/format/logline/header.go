package logline

import (
	"bytes"
	"slices"

	"keystat/internal/cell"
	"keystat/internal/format/perline"
)

// delimiters are those of tables, besides the space.
const delimiters = "\t,;|\x01"

// isTable reports whether some lines are delimited text with a header, though some look like a log's records.
// The header is the first line, the last above the first record, or the first below a title that looks like one.
func isTable(lines [][]byte, isRecord func(line []byte) bool) bool {
	firstRecord := slices.IndexFunc(lines, isRecord)
	firstOther := slices.IndexFunc(lines, func(line []byte) bool { return !isRecord(line) })
	for _, header := range slices.Compact([]int{0, max(firstRecord-1, 0), max(firstOther, 0)}) {
		for _, delimiter := range []byte(delimiters + " ") {
			// Any text may have as many spaces as a record, but hardly as many of another delimiter.
			countSuffices := delimiter != ' ' && header < firstRecord
			if isHeader(lines[header], lines[header+1:], delimiter, countSuffices) {
				return true
			}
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

// Package partial reads and writes the wire format, version 1, which
// docs/partials.md defines.
package partial

import (
	"fmt"
	"strconv"

	"keystat/internal/summary"
)

// The limits of the format. Each is above what any mapper can write.
const (
	MaxColumns     = 4096
	MaxKeyBytes    = 64 << 20 // a whole record, every byte escaped
	maxNumberBytes = 4096     // a sum of squares has under 1,620 digits on either side of its point
	maxBucketExp   = 810
)

// failureMark starts the last line of a failed stage. It sorts before every key.
const failureMark = 0x01

// FailureLine returns the line with which a stage says that its output is incomplete.
func FailureLine(stage string) []byte {
	return fmt.Appendf(nil, "%ckeystat: %s failed\n", failureMark, stage)
}

// Shape is what all partials of one job have in common.
type Shape struct {
	Keys, Values int // numbers of columns
	Parts        summary.Parts
}

func (s Shape) String() string {
	parts := "SUM/COUNT"
	for part := range s.Parts.All {
		parts += " " + part.String()
	}
	return fmt.Sprintf("%d key and %d value column(s) with %s", s.Keys, s.Values, parts)
}

// AppendSummaries adds what follows the key in a partial, and the line's end.
func AppendSummaries(dst []byte, summaries []summary.Summary, parts summary.Parts) []byte {
	for i := range summaries {
		s := &summaries[i]
		dst = s.Sum.Append(append(dst, '\t'))
		dst = strconv.AppendInt(append(dst, '/'), s.Count, 10)
		for part := range parts.All {
			dst = append(append(append(dst, ' '), part.String()...), '=')
			switch {
			case part == summary.Quantiles:
				dst = appendBins(dst, s)
			case s.Count > 0 || !part.NeedsValues():
				dst = s.Numbers[part].Append(dst)
			}
		}
	}
	return append(dst, '\n')
}

// cutMark starts a list of three-digit buckets.
const cutMark = '~'

func appendBins(dst []byte, s *summary.Summary) []byte {
	if s.Cut {
		dst = append(dst, cutMark)
	}
	for i, bin := range s.Bins {
		if i > 0 {
			dst = append(dst, ',')
		}
		if s.Cut {
			dst = appendBucket(dst, bin.Value.ThreeDigits())
		} else {
			dst = bin.Value.Append(dst)
		}
		dst = strconv.AppendInt(append(dst, ':'), bin.Count, 10)
	}
	return dst
}

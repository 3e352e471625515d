//go:build !purego

package record

import (
	"golang.org/x/sys/cpu"

	"keystat/internal/slab"
)

var hasVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT

// scan is the fast twin of scanPortable, for padded text that is not empty.
func (set *markSet) scan(marks []mark, text []byte) int {
	if !hasVectors {
		return set.scanPortable(marks, text)
	}
	// The assembly checks no bounds, so these slices do.
	n := scanVectors(&marks[:len(text)+markSlack][0], &text[:len(text)+slab.Padding][0], len(text), set.delimiter, set.quote)
	for n > 0 && int(offsetAfter(marks[n-1])) > len(text) {
		n--
	}
	return n
}

// scanVectors reads whole blocks of 64 bytes, so it may list marks beyond size.
//
//go:noescape
func scanVectors(marks *mark, text *byte, size int, delimiter, quote byte) int

//go:build !purego

package perline

import "golang.org/x/sys/cpu"

// mark fills a bitmap from a text of whole vectors.
func mark(bitmap, text []byte, a, b byte) {
	if !cpu.X86.HasAVX2 {
		markWords(bitmap, text, a, b)
		return
	}
	// The assembly checks no bounds, so the slice does.
	markVectors(&bitmap[:len(text)/8][0], &text[0], len(text), a, b)
}

//go:noescape
func markVectors(bitmap, text *byte, size int, a, b byte)

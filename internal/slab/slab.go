// Package slab handles the large flat arrays that tables are made of, and the
// padded text that is read a word at a time.
package slab

import (
	"slices"
	"unsafe"
)

// Resize returns an array of n elements that starts with those of old.
func Resize[T any](old []T, n int) []T {
	fresh := make([]T, n)
	if n > 0 {
		preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&fresh[0])), Bytes(fresh)))
	}
	copy(fresh, old)
	return fresh
}

// Extend lengthens an array by n elements, which the caller must set, and also returns just those.
func Extend[T any](array []T, n int) (whole, added []T) {
	whole = slices.Grow(array, n)[:len(array)+n]
	return whole, whole[len(array):]
}

// AppendLong is append for text that may grow very long, up to about most bytes.
// Its few long steps leave little garbage, and room that is never used is never resident.
func AppendLong(text, more []byte, most int) []byte {
	if needed := len(text) + len(more); needed > cap(text) {
		size := 4 * needed
		if size > most/4 {
			size = max(most, needed)
		}
		text = append(make([]byte, 0, size+Padding), text...)
	}
	return append(text, more...)
}

// Bytes returns the memory that an array holds.
func Bytes[T any](array []T) int {
	var element T
	return cap(array) * int(unsafe.Sizeof(element))
}

// Uncached reports whether an array is too large to stay in a core's own cache.
func Uncached[T any](array []T) bool { return Bytes(array) > 512<<10 }

// Prefetch starts to load array[i] for each index, so that the cache misses
// of a batch overlap. It does nothing for an array that stays in the cache.
func Prefetch[T any](array []T, indexes []uint32) {
	if Uncached(array) {
		prefetch(unsafe.Pointer(&array[0]), unsafe.Sizeof(array[0]), indexes)
	}
}

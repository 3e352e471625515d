//go:build (amd64 || arm64) && !purego

package slab

import "unsafe"

//go:noescape
func prefetch(base unsafe.Pointer, size uintptr, indexes []uint32)

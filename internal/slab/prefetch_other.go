//go:build !(amd64 || arm64) || purego

package slab

import "unsafe"

func prefetch(unsafe.Pointer, uintptr, []uint32) {}

//go:build !amd64 || purego

package jsonl

func (w *walker) match(at uint32) (end uint32, matched bool) { return w.matchWords(at) }

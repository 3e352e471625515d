//go:build !amd64 || purego

package record

func (set *markSet) scan(marks []mark, text []byte) int { return set.scanPortable(marks, text) }
